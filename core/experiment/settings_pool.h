#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

// The settings of the few conditions that were last in use. Settings with thousands of parts take
// far longer to allocate and free than to overwrite. Safe to share between threads.
class SettingsPool : public std::enable_shared_from_this<SettingsPool> {
 public:
  // Must overwrite all of a message, which is new or has another condition's settings.
  using Fill = std::function<absl::Status(v1::Model&)>;

  // The message comes back to the pool when its last user lets go.
  absl::StatusOr<std::shared_ptr<const v1::Model>> Lend(int64_t condition, const Fill& fill);

 private:
  struct Spare {
    int64_t condition = -1;
    std::unique_ptr<v1::Model> settings;
  };

  Spare Take(int64_t condition);
  void Return(Spare spare);

  std::mutex mutex_;
  std::vector<Spare> spares_;
};

}  // namespace deme::input
