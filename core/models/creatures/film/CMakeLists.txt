find_package(GIF 5 REQUIRED)
deme_library(deme_film deme_creature_results GIF::GIF)
