deme_add_folders()

if(DEME_SANITIZE)
  # Tests spend their time here.
  foreach(library deme_math deme_voxel deme_ecosystem_simulation)
    target_compile_options(${library} PRIVATE -O2)
  endforeach()
endif()
