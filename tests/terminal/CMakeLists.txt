deme_test(terminal_test deme_cli)
