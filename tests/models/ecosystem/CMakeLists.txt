deme_test(ecosystem_test deme_models)
