deme_library(deme_views deme_results nlohmann_json::nlohmann_json)
# These files only arrange data, and optimising the JSON library doubles the time to compile them.
target_compile_options(deme_views PRIVATE -O1)
