file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(deme_cluster_bench ${sources} ../end_to_end/process.cc)
deme_compile_as_one(deme_cluster_bench)
target_link_libraries(deme_cluster_bench PRIVATE deme_models deme_client deme_experiment GTest::gtest)
target_compile_definitions(deme_cluster_bench PRIVATE DEME_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(deme_cluster_bench deme worker_swarm sleeping_worker)

add_executable(sleeping_worker sleeper/main.cc)
target_link_libraries(sleeping_worker PRIVATE deme_models deme_worker)
