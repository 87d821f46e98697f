deme_library(deme_folder deme_experiment deme_model deme_results deme_store deme_views
             nlohmann_json::nlohmann_json Threads::Threads)
