deme_test(film_test deme_models deme_film nlohmann_json::nlohmann_json)
