deme_test(evolution_test deme_models)
