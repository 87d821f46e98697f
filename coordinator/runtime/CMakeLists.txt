deme_library(deme_runtime deme_scheduling deme_store deme_model deme_experiment 
             spdlog::spdlog Threads::Threads)
