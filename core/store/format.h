#pragma once

#include <google/protobuf/message_lite.h>

#include <string>
#include <string_view>

#include "core/store/database.h"

namespace deme {

// The store's file format. A change of tables or of stored messages' meaning raises the version,
// and brings a migration. A store stays at version 1 until it has a record in parts.
inline constexpr int kStoreVersion = 2;

// Locks the file, checks it, and gives a new one its tables.
absl::Status PrepareToWrite(Database& database);
absl::Status PrepareToRead(Database& database);

// A message behind a checksum, since SQLite does not notice damage inside a value.
std::string Seal(const google::protobuf::MessageLite& message);
// Merges into `message`.
absl::Status Unseal(const Database& database, std::string_view sealed,
                    google::protobuf::MessageLite& message);

}  // namespace deme
