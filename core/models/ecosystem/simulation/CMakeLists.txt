deme_library(deme_ecosystem_simulation deme_math hwy::hwy)
if(NOT DEME_SANITIZE)
  target_compile_options(deme_ecosystem_simulation PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
