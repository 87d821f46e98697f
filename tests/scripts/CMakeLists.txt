deme_python_tests(Scripts)
