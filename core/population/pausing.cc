#include "core/population/pausing.h"

#include <optional>
#include <string_view>

#include "core/math/seal.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// A state that is damaged costs only time, since training anew gives the same.
Pausing::Pausing(const v1::Headway& earlier, size_t candidates, Watch& watch)
    : watch_(watch), headways_(candidates), last_chance_(earlier.chances()) {
  const std::optional<std::string_view> bytes = WithoutSeal(earlier.state());
  v1::TrialsHeadway message;
  if (!bytes || !message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size())) ||
      message.candidates_size() != std::ssize(headways_)) {
    return;
  }
  for (int i = 0; i < message.candidates_size(); ++i)
    headways_[i].state = std::move(*message.mutable_candidates(i));
}

bool Pausing::BudgetSpent() {
  ++chances_;
  return has_paused_ = last_chance_ > 0 ? chances_ == last_chance_ : watch_.BudgetSpent();
}

v1::Headway Pausing::Write() const {
  v1::TrialsHeadway message;
  for (const Headway& headway : headways_) message.add_candidates(headway.state);
  v1::Headway written;
  written.set_state(WithSeal(message.SerializeAsString()));
  written.set_chances(chances_);
  return written;
}

}  // namespace deme::population
