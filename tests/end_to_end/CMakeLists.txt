add_executable(faulty_worker faulty_worker/main.cc)
target_link_libraries(faulty_worker PRIVATE deme_models deme_worker)
add_executable(worker_swarm swarm/main.cc)
target_link_libraries(worker_swarm PRIVATE deme_models deme_worker)

deme_test(end_to_end_test deme_models deme_client deme_experiment deme_store nlohmann_json::nlohmann_json
          PkgConfig::httplib)
add_dependencies(end_to_end_test deme faulty_worker worker_swarm)
set_source_files_properties(cluster.cc PROPERTIES COMPILE_DEFINITIONS
                            "DEME_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
