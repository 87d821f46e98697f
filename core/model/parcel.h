#pragma once

#include <memory>
#include <string>

namespace deme {

// What all tasks of a job need, and is too large to go with each: a program's files. Tasks name it
// by its key, and a worker gets it once.
struct Parcel {
  // A hash of the bytes.
  std::string key;
  std::string bytes;
};

// Makes the bytes known in this process for as long as somebody holds them.
std::shared_ptr<const Parcel> HoldParcel(std::string bytes);
// Null if nobody holds it.
std::shared_ptr<const Parcel> FindParcel(const std::string& key);

}  // namespace deme
