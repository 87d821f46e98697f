deme_library(deme_terminal deme_base absl::time nlohmann_json::nlohmann_json spdlog::spdlog)
