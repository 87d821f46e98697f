deme_library(deme_store deme_model SQLite3::SQLite3)
