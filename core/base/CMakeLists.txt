deme_library(deme_base absl::status absl::statusor absl::strings absl::str_format absl::time
             spdlog::spdlog Threads::Threads)
target_compile_definitions(deme_base PRIVATE DEME_VERSION="${PROJECT_VERSION}")
target_link_libraries(deme_base PRIVATE ICU::uc ICU::data)
