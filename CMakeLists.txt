cmake_minimum_required(VERSION 3.25)
project(deme VERSION 0.3.0 DESCRIPTION "A distributed evolution cluster" LANGUAGES C CXX)

option(DEME_TESTS "Build the tests and benchmarks" ON)
option(DEME_WARNINGS_AS_ERRORS "Treat compiler warnings in the source as errors" OFF)
option(DEME_PYTHON "Build the Python package, with the nanobind of Python_EXECUTABLE" OFF)
set(DEME_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

deme_add_folders(proto core web coordinator worker cli deploy)
if(DEME_PYTHON)
  add_subdirectory(python)
endif()

if(DEME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
