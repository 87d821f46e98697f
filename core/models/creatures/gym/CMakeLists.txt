deme_library(deme_gym deme_base deme_formula deme_math hwy::hwy)
target_link_libraries(deme_gym PRIVATE nlohmann_json::nlohmann_json)
