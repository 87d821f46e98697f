find_package(GIF 5 REQUIRED)
deme_library(deme_film deme_views GIF::GIF)
