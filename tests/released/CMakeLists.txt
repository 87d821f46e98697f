find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(test IN ITEMS test_samples.Folders test_samples.Stores test_interface.Interface
                      test_interface.Rule)
  string(REGEX REPLACE ".*\\." "Released." name ${test})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${test}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "DEME=$<TARGET_FILE:deme>;PROTOC=$<TARGET_FILE:protobuf::protoc>")
endforeach()
