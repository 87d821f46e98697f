# On its own, this folder builds the simulations from nothing but their libraries' headers, so that
# it cross-compiles without packages for the other processor. See scripts/test-aarch64.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(deme_portability LANGUAGES CXX)
  cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
  include(${PROJECT_SOURCE_DIR}/cmake/Compiler.cmake)
  include(${PROJECT_SOURCE_DIR}/cmake/Targets.cmake)

  foreach(library hwy::hwy PkgConfig::xxhash nlohmann_json::nlohmann_json deme_base)
    add_library(${library} INTERFACE IMPORTED)
  endforeach()
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC XXH_INLINE_ALL)
  foreach(folder math models/ecosystem/simulation models/creatures/voxel models/creatures/formula
                 models/creatures/gym models/creatures/ppo)
    add_subdirectory(${PROJECT_SOURCE_DIR}/core/${folder} ${folder})
  endforeach()
endif()

add_executable(deme_golden main.cc)
target_link_libraries(deme_golden PRIVATE deme_ecosystem_simulation deme_voxel deme_gym deme_ppo)
