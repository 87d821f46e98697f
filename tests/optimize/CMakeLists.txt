deme_python_tests(Optimize)
