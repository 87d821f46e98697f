deme_test(stats_test deme_stats)
