#pragma once

#include <cstdint>
#include <string>

#include "coordinator/scheduling/effects.h"
#include "core/store/ledger.h"

namespace deme {

// Writes what happens into the ledger's history, and into the log.
class Journal {
 public:
  struct Entry {
    // docs/sharing.md lists them.
    std::string kind;
    std::string text;
    JobId job = 0;
    std::string worker;
    v1::User user;
    bool is_warning = false;
  };

  Journal(Ledger& ledger, Effects& effects) : ledger_(ledger), effects_(effects) {}

  // Only records depend on the date, and no decision.
  void set_unix_seconds(double seconds) { unix_seconds_ = seconds; }
  double unix_seconds() const { return unix_seconds_; }

  void Add(Entry entry);
  // These two leave it out of the log.
  void Keep(Entry entry);
  // For the `count`th of a job's retries or audits, which can be too many to keep.
  void AddRoutine(Entry entry, int64_t count);

 private:
  Ledger& ledger_;
  Effects& effects_;
  double unix_seconds_ = 0;
};

// " by alice", or nothing if the name is not known.
std::string By(const v1::User& user);

}  // namespace deme
