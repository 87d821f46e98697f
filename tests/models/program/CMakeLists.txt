deme_python_tests(Program)
