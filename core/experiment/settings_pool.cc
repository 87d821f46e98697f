#include "core/experiment/settings_pool.h"

#include <algorithm>
#include <utility>

namespace deme::input {
namespace {

constexpr size_t kMostSpares = 4;

}  // namespace

absl::StatusOr<std::shared_ptr<const v1::Model>> SettingsPool::Lend(int64_t condition,
                                                                    const Fill& fill) {
  Spare spare = Take(condition);
  if (spare.condition != condition) DEME_RETURN_IF_ERROR(fill(*spare.settings));
  const auto give_back = [pool = shared_from_this(), condition](v1::Model* settings) {
    pool->Return({condition, std::unique_ptr<v1::Model>(settings)});
  };
  return std::shared_ptr<const v1::Model>(spare.settings.release(), give_back);
}

SettingsPool::Spare SettingsPool::Take(int64_t condition) {
  const std::scoped_lock lock(mutex_);
  if (spares_.empty()) return {.settings = std::make_unique<v1::Model>()};
  auto best = std::ranges::find(spares_, condition, &Spare::condition);
  if (best == spares_.end()) best = spares_.begin();
  Spare spare = std::move(*best);
  spares_.erase(best);
  return spare;
}

void SettingsPool::Return(Spare spare) {
  const std::scoped_lock lock(mutex_);
  if (spares_.size() < kMostSpares) spares_.push_back(std::move(spare));
}

}  // namespace deme::input
