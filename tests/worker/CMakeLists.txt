deme_test(worker_test deme_worker)
