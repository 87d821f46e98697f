deme_library(deme_client deme_rpc)
