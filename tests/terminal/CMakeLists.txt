deme_test(terminal_test deme_models deme_cli)
