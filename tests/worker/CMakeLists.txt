deme_test(worker_test deme_models deme_worker)
