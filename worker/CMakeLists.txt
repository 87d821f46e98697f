deme_library(deme_worker deme_model deme_rpc hwy::hwy spdlog::spdlog Threads::Threads)
