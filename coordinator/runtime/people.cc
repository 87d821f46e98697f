#include "coordinator/runtime/people.h"

namespace deme {

void People::Put(const v1::Person& person) {
  const std::lock_guard lock(mutex_);
  v1::Person& entry = by_name_[person.name()];
  names_by_fingerprint_.erase(entry.fingerprint());
  entry = person;
  names_by_fingerprint_[person.fingerprint()] = person.name();
}

void People::Drop(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = by_name_.extract(name)) {
    names_by_fingerprint_.erase(entry.mapped().fingerprint());
  }
}

bool People::Has(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return by_name_.contains(name);
}

std::optional<std::string> People::NameOf(const std::string& fingerprint) const {
  const std::lock_guard lock(mutex_);
  const auto found = names_by_fingerprint_.find(fingerprint);
  return found == names_by_fingerprint_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<v1::Person> People::List() const {
  const std::lock_guard lock(mutex_);
  std::vector<v1::Person> people;
  for (const auto& [name, person] : by_name_) people.emplace_back(person).clear_fingerprint();
  return people;
}

}  // namespace deme
