deme_library(deme_brains deme_gym deme_ppo deme_voxel)
