deme_python_tests(Sharing)
