deme_library(deme_gym deme_base deme_formula deme_math hwy::hwy)
target_link_libraries(deme_gym PRIVATE nlohmann_json::nlohmann_json)

if(DEME_SANITIZE MATCHES "address")
  # Checking the scope of every vector keeps them all in memory, and makes a step several times slower.
  set_source_files_properties(stepper.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
