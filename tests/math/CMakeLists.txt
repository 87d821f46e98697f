deme_test(math_test deme_math)
