deme_library(deme_store deme_run SQLite::SQLite3)
