deme_library(deme_experiment deme_foraging deme_measures deme_models deme_voxel absl::cord absl::time
             nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::yaml-cpp)
file(GLOB formats CONFIGURE_DEPENDS formats/*.cc)
target_sources(deme_experiment PRIVATE ${formats})
