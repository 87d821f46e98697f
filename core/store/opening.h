#pragma once

#include <filesystem>

#include "core/store/database.h"

namespace deme {

// The files behind `Store::Open` and `Store::OpenToRead`, checked and ready for use.
absl::StatusOr<Database> OpenStoreToWrite(const std::filesystem::path& file);
absl::StatusOr<Database> OpenStoreToRead(const std::filesystem::path& file);

}  // namespace deme
