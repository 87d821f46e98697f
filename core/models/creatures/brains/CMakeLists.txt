deme_library(deme_brains deme_gym deme_voxel)
