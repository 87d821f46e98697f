deme_python_tests(Privacy)
