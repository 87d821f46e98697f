#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "coordinator/scheduling/pace.h"
#include "core/base/status.h"
#include "deme/v1/worker.pb.h"

namespace deme {

using DisputeId = uint64_t;

// What the scheduler asks of the outside world after an event.
struct Effects {
  struct Note {
    bool is_warning = false;
    std::string text;
  };

  // The ledger must reach the disk before anybody hears of the event.
  bool commit = false;
  std::map<SessionId, v1::Orders> orders;
  std::map<SessionId, absl::Status> dropped_workers;
  // Tasks on which two workers disagree, for the coordinator to compute itself.
  std::map<DisputeId, v1::Task> disputes;
  std::vector<Note> notes;
};

}  // namespace deme
