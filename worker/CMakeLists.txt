deme_library(deme_worker deme_models deme_rpc deme_voxel spdlog::spdlog Threads::Threads)
