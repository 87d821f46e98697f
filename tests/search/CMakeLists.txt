deme_test(search_test deme_search)
deme_add_folders()
