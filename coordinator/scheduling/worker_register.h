#pragma once

#include <map>
#include <string>

#include "coordinator/scheduling/journal.h"
#include "coordinator/scheduling/lease_book.h"

namespace deme {

// Carries each worker's totals from one connection to the next, and through restarts.
class WorkerRegister {
 public:
  using Worker = LeaseBook::Worker;

  WorkerRegister(Ledger& ledger, const Journal& journal) : ledger_(ledger), journal_(journal) {}
  absl::Status Restore();

  // Gives a new connection the totals of its name.
  void Arrive(Worker& worker);
  void Depart(const Worker& worker, double now);
  // Writes its totals, if it has worked since they were last written or that is long ago.
  absl::Status Save(Worker& worker, double now);

  v1::WorkerStatus StatusOf(const Worker& worker, double now) const;
  const std::map<std::string, v1::WorkerStatus>& departed() const { return departed_; }

 private:
  Ledger& ledger_;
  const Journal& journal_;
  std::map<std::string, v1::WorkerStatus> departed_;
};

}  // namespace deme
