deme_library(deme_experiment deme_model absl::cord absl::flat_hash_map absl::flat_hash_set absl::time
             nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::yaml-cpp)
file(GLOB formats CONFIGURE_DEPENDS formats/*.cc)
target_sources(deme_experiment PRIVATE ${formats})
