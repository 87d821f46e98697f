add_executable(deme_gym_probe probe.cc)
target_link_libraries(deme_gym_probe PRIVATE deme_gym nlohmann_json::nlohmann_json)
target_compile_options(deme_gym_probe PRIVATE ${DEME_WARNINGS})
deme_python_tests(Evogym)
