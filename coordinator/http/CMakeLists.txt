deme_library(deme_http deme_access nlohmann_json::nlohmann_json PkgConfig::httplib Threads::Threads)
