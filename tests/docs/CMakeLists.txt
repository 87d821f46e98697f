deme_python_tests(Docs)

# The tutorials use the Python package, and so they run only where it is built.
if(NOT DEME_PYTHON)
  return()
endif()

cmake_path(GET Python_EXECUTABLE PARENT_PATH python_folder)
set(environment PATH=path_list_prepend:${python_folder}
                PATH=path_list_prepend:$<TARGET_FILE_DIR:deme>
                PYTHONPATH=set:${DEME_PYTHONPATH} PYTHONDONTWRITEBYTECODE=set:1)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/tutorials/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  add_test(NAME Tutorial.${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/tutorials --quick ${page})
  set_tests_properties(Tutorial.${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT_MODIFICATION "${environment}")
endforeach()
