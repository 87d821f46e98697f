add_executable(deme_ppo_probe probe.cc)
target_link_libraries(deme_ppo_probe PRIVATE deme_ppo nlohmann_json::nlohmann_json)
target_compile_options(deme_ppo_probe PRIVATE -O0 ${DEME_WARNINGS})
