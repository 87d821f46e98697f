deme_add_folders()
deme_test(ppo_test deme_ppo)
