find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

deme_add_folders()
