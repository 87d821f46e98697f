find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(deme_kernel_bench ${sources})
target_link_libraries(deme_kernel_bench PRIVATE deme_models deme_ppo benchmark::benchmark_main)
target_compile_options(deme_kernel_bench PRIVATE ${DEME_WARNINGS})

# Holding this run's rows, and not streaming them, takes twice the bound.
if(NOT DEME_SANITIZE)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME Reading.TakesBoundedMemory
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/reading.py
                   --days 700000 --runs --most-megabytes 250)
  set_tests_properties(Reading.TakesBoundedMemory PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "DEME=$<TARGET_FILE:deme>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/released")
endif()
