deme_python_tests(Stalls)
