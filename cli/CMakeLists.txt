deme_add_folders()

deme_library(deme_cli deme_commands CLI11::CLI11)

add_executable(deme main.cc)
target_compile_options(deme PRIVATE ${DEME_WARNINGS})
target_link_libraries(deme PRIVATE deme_cli deme_models absl::synchronization)
set_target_properties(deme PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
