deme_library(deme_runtime deme_scheduling deme_store deme_models deme_experiment deme_measures
             spdlog::spdlog Threads::Threads)
