#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/scheduling/chore.h"
#include "coordinator/scheduling/pace.h"
#include "core/base/status.h"
#include "core/model/parcel.h"
#include "deme/v1/worker.pb.h"

namespace deme {

using DisputeId = uint64_t;
using LeaseId = uint64_t;

// What the scheduler asks of the outside world after an event.
struct Effects {
  struct Note {
    bool is_warning = false;
    std::string text;
  };

  struct Orders {
    // Takes as long as `bytes` is large.
    v1::Orders Assemble() && {
      for (v1::Lease& lease : *message.mutable_leases()) {
        const auto bulk = bulks.find(lease.id());
        if (bulk != bulks.end()) lease.mutable_task()->MergeFrom(*bulk->second);
      }
      for (const auto& parcel : parcels) message.add_parcels(parcel->bytes);
      return std::move(message);
    }

    v1::Orders message;
    std::map<LeaseId, Bulk> bulks;
    std::vector<std::shared_ptr<const Parcel>> parcels;
    size_t bytes = 0;
  };

  // A task whose result is in doubt, for the coordinator to compute itself.
  struct Dispute {
    v1::Task Assemble() && {
      if (bulk) task.MergeFrom(*bulk);
      return std::move(task);
    }

    v1::Task task;
    Bulk bulk;
  };

  // The ledger must reach the disk before anybody hears of the event.
  bool commit = false;
  std::map<SessionId, Orders> orders;
  std::map<SessionId, absl::Status> dropped_workers;
  std::map<DisputeId, Dispute> disputes;
  std::vector<Chore> chores;
  std::vector<Note> notes;
};

}  // namespace deme
