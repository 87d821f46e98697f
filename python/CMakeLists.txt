find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

# With nanobind's own code in a package of its own, one module serves every Python from 3.10 on.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cc)
# Its usual name on PyPI has a hyphen, which clang-tidy takes for a subtraction in a macro.
nanobind_add_module(deme_native BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend
                    NOMINSIZE NB_SUPPRESS_WARNINGS PROTECT_STACK ${sources})
deme_compile_as_one(deme_native)
set_target_properties(deme_native PROPERTIES OUTPUT_NAME _native INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(deme_native PRIVATE ${DEME_WARNINGS} -O1)
target_link_libraries(deme_native PRIVATE deme_client deme_film deme_local deme_models)

# The package is a component that a plain `cmake --install` leaves out.
set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY deme DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(TARGETS deme_native DESTINATION deme ${in_package})
install(TARGETS deme DESTINATION deme/bin ${in_package})

# The same files in the build, for the tests and benchmarks to import.
set(DEME_PYTHONPATH ${CMAKE_CURRENT_BINARY_DIR}/site)
set(DEME_PYTHONPATH ${DEME_PYTHONPATH} PARENT_SCOPE)
add_custom_target(deme_python ALL
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${DEME_PYTHONPATH}
  COMMAND ${CMAKE_COMMAND} -DCMAKE_INSTALL_COMPONENT=python -DCMAKE_INSTALL_PREFIX=${DEME_PYTHONPATH}
          -P cmake_install.cmake > installed.txt
  DEPENDS deme deme_native
  COMMENT "Gathering the Python package"
  VERBATIM)
