deme_library(deme_ecosystem deme_math hwy::hwy)
if(NOT DEME_SANITIZE)
  target_compile_options(deme_ecosystem PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
