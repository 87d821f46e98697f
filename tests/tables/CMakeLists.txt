deme_python_tests(Tables)
