deme_test(store_test deme_store)
