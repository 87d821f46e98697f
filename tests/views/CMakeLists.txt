deme_test(views_test deme_dashboard deme_film)
