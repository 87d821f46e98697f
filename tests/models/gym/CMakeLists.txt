deme_test(gym_test deme_gym nlohmann_json::nlohmann_json)
