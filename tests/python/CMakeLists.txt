if(NOT DEME_PYTHON)
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
set(environment DEME=$<TARGET_FILE:deme>
                PYTHONPATH=${DEME_PYTHONPATH}:${PROJECT_SOURCE_DIR}/tests/released)
foreach(file IN LISTS files)
  string(REGEX REPLACE "test_(.*)\\.py" "Python.\\1" name ${file})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest ${file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
