deme_python_tests(Released)
