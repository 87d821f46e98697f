deme_library(deme_trial deme_brains deme_gym deme_voxel)
