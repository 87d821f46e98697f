deme_test(access_test deme_http)
