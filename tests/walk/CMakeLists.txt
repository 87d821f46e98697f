deme_add_folders()

add_executable(deme_with_walk program/registry.cc ${PROJECT_SOURCE_DIR}/cli/main.cc)
target_link_libraries(deme_with_walk PRIVATE deme_cli deme_creatures deme_ecosystem deme_walk)
set_target_properties(deme_with_walk PROPERTIES OUTPUT_NAME deme)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME Walk.GetsAllThatAModelGets COMMAND Python3::Interpreter -B -m unittest test_walk
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Walk.GetsAllThatAModelGets PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "DEME=$<TARGET_FILE:deme_with_walk>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/released")
