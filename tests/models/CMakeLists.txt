deme_add_folders()
