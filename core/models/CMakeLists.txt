if(DEME_SANITIZE)
  # Unoptimised vector code is so slow that tests would run out of time.
  add_compile_options(-O1)
endif()

deme_add_folders()

# Only programs link this, so that one of them can have a list of its own.
add_library(deme_models OBJECT registry.cc)
target_link_libraries(deme_models PUBLIC deme_creatures deme_ecosystem deme_episode deme_optimize
                      deme_program)
