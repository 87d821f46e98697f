deme_library(deme_store deme_run SQLite3::SQLite3)
