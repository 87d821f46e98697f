deme_python_tests(Optimize)
foreach(name searches targets programs)
  set_property(TEST Optimize.${name} APPEND PROPERTY ENVIRONMENT
               PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/released)
endforeach()
