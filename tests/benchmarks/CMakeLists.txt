find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(deme_kernel_bench ${sources})
target_link_libraries(deme_kernel_bench PRIVATE deme_models benchmark::benchmark_main)
target_compile_options(deme_kernel_bench PRIVATE ${DEME_WARNINGS})
