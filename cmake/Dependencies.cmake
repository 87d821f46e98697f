# A conda environment's compiler has a C library of its own, with which the system's headers clash.
cmake_path(SET compiler_prefix NORMALIZE ${CMAKE_CXX_COMPILER}/../..)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(PREPEND CMAKE_PREFIX_PATH ${compiler_prefix})
endif()

# Else an old glibc gets this flag only from the second configuration on, which rebuilds everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Newer protobuf needs its own package file; Debian 12's has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(OpenSSL REQUIRED)
find_package(SQLite3 REQUIRED)
if(NOT TARGET SQLite3::SQLite3) # Newer CMake warns of the old name.
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
pkg_check_modules(yaml-cpp REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
# conda-forge's has only a CMake package, and Debian 12's only a pkg-config file. Either carries
# defines without which the library corrupts the heap.
find_package(httplib CONFIG QUIET)
if(httplib_FOUND)
  target_link_libraries(httplib::httplib INTERFACE anl) # It has getaddrinfo_a before glibc 2.34.
  add_library(PkgConfig::httplib ALIAS httplib::httplib)
else()
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
endif()
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
