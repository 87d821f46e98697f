deme_library(deme_client deme_folder deme_rpc deme_web)
