deme_test(search_test deme_search)
