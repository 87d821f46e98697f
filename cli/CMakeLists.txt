deme_add_folders()

deme_library(deme_cli deme_commands CLI11::CLI11)
# It runs once on a few words, and optimising CLI11 takes far longer than that.
set_source_files_properties(parser.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(deme main.cc)
target_compile_options(deme PRIVATE ${DEME_WARNINGS})
target_link_libraries(deme PRIVATE deme_cli)
set_target_properties(deme PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
