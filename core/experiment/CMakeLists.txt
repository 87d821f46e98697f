deme_library(deme_experiment deme_creature_files deme_ecosystem_runs deme_model absl::cord absl::time
             nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::yaml-cpp)
file(GLOB formats CONFIGURE_DEPENDS formats/*.cc)
target_sources(deme_experiment PRIVATE ${formats})
