deme_test(voxel_test deme_voxel)
