#pragma once

#include <google/protobuf/message_lite.h>

#include <string>
#include <string_view>

#include "core/store/database.h"

namespace deme {

// The store's file format. A change of tables or of stored messages' meaning raises the version,
// and brings a migration.
inline constexpr int kStoreVersion = 4;

// Locks the file, checks it, and brings it to the present version. Reading needs no migration.
absl::Status PrepareToWrite(Database& database);
absl::Status PrepareToRead(Database& database);

// A message behind a checksum, since SQLite does not notice damage inside a value.
std::string Seal(const google::protobuf::MessageLite& message);
// Merges into `message`.
absl::Status Unseal(const Database& database, std::string_view sealed,
                    google::protobuf::MessageLite& message);

}  // namespace deme
