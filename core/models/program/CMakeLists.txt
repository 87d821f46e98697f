deme_model_proto(deme_program_proto program)
deme_library(deme_program deme_plain deme_program_proto)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS serve_function.py)
file(READ serve_function.py serve_function)
configure_file(serve_function.h.in include/core/models/program/serve_function.h @ONLY)
target_include_directories(deme_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
