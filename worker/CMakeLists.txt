deme_library(deme_worker deme_model deme_rpc deme_voxel spdlog::spdlog Threads::Threads)
