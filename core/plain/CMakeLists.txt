deme_library(deme_plain deme_views)
