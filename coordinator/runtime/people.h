#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "deme/v1/job.pb.h"

namespace deme {

// Those who have personal credentials. It has a lock of its own, since every call is checked
// against it and must not wait for the scheduler.
class People {
 public:
  // In place of any with that name.
  void Put(const v1::Person& person);
  void Drop(const std::string& name);

  bool Has(const std::string& name) const;
  std::optional<std::string> NameOf(const std::string& fingerprint) const;
  // In order of name, and without their fingerprints.
  std::vector<v1::Person> List() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, v1::Person> by_name_;
  std::map<std::string, std::string> names_by_fingerprint_;
};

}  // namespace deme
