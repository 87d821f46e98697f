find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

# Packages go into the build folder, and only those that the bundle needs.
set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
set(manifests ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
          --loglevel=error
  DEPENDS ${manifests}
  COMMENT "Installing the front end's packages"
  VERBATIM)

set(bundle_dir ${CMAKE_CURRENT_BINARY_DIR}/bundle)
set(bundle index.html app.js app.css report.html licences.txt)
list(TRANSFORM bundle PREPEND ${bundle_dir}/)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/*)
# Data that a model's C++ and its views share.
file(GLOB shared_data CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/models/*/*.json)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${installed} ${inputs} ${shared_data} bundle.js tsconfig.json
  COMMENT "Bundling the front end"
  VERBATIM)

deme_library(deme_web)
target_compile_definitions(deme_web PRIVATE DEME_BUNDLE_DIR="${bundle_dir}")
set_source_files_properties(assets.cc PROPERTIES OBJECT_DEPENDS "${bundle}")
# A compiler cache cannot see what the assembler reads.
set_target_properties(deme_web PROPERTIES CXX_COMPILER_LAUNCHER "" UNITY_BUILD OFF)
