option(DEME_UNITY "Compile each folder as one source, which halves a whole build" ON)

set(DEME_TEST_SECONDS 600)
if(DEME_SANITIZE)
  set(DEME_TEST_SECONDS 2400)
endif()

# Adds those of the named folders, or of all subfolders, that have a CMakeLists.txt.
function(deme_add_folders)
  set(folders ${ARGN})
  if(NOT folders)
    file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    list(TRANSFORM folders REPLACE "/CMakeLists.txt" "")
  endif()
  foreach(folder IN LISTS folders)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# Compiles a target's sources as one, since most of a file's time goes into the headers of protobuf
# and gRPC. Names that are private to a file must therefore differ within a folder.
function(deme_compile_as_one name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${DEME_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# A library of the current folder's sources. The other arguments are what it links.
function(deme_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  # Highway includes a source again for each instruction set.
  if(NOT hwy::hwy IN_LIST ARGN)
    deme_compile_as_one(${name})
  endif()
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE ${DEME_WARNINGS})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# A test program of the current folder's sources. The other arguments are what it links.
function(deme_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  deme_compile_as_one(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock_main)
  # Optimising GoogleTest's macros triples the time to compile them.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES TIMEOUT ${DEME_TEST_SECONDS})
endfunction()

# A test named SUITE.NAME for each of the current folder's unittest files, test_NAME.py.
function(deme_python_tests suite)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  set(environment DEME=$<TARGET_FILE:deme> PROTOC=$<TARGET_FILE:protobuf::protoc>
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/released)
  foreach(file IN LISTS files)
    string(REGEX REPLACE "test_(.*)\\.py" "${suite}.\\1" name ${file})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${DEME_TEST_SECONDS}
                         ENVIRONMENT "${environment}")
  endforeach()
endfunction()
