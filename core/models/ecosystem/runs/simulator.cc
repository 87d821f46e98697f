#include "core/models/ecosystem/runs/simulator.h"

#include <algorithm>
#include <numeric>

#include "core/models/ecosystem/runs/advance.h"
#include "core/models/ecosystem/runs/conversions.h"
#include "core/models/ecosystem/runs/events.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/models/ecosystem/runs/record_check.h"
#include "core/models/ecosystem/simulation/checkpoint.h"

namespace deme {
namespace {

// What a block's record and its states may take.
constexpr int64_t kRecordBytes = int64_t{4} << 20;
constexpr int64_t kStateBytes = int64_t{16} << 20;

// The most that can be alive between two days. Each food item feeds two, who each have a child.
size_t MostCreatures(const ecosystem::Rules& rules) {
  const size_t food = rules.calendar.MostFoodOfADay(rules.food);
  const size_t first = std::accumulate(rules.population.begin(), rules.population.end(), size_t{0});
  return std::min<size_t>(std::max(first, 4 * food), ecosystem::kMaxCreatures);
}

class ForagingSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    return RulesOf(settings.ecosystem()).status();
  }

  RunShape Shape(const v1::Model& settings, const v1::Record& record) const override {
    const v1::Ecosystem& given = settings.ecosystem();
    RunShape shape = {.last_step = given.days()};
    const absl::StatusOr<ecosystem::Rules> rules = RulesOf(given);
    if (!rules.ok()) return shape;

    // A run's totals take about as much as two rows.
    const int64_t rows = 2 + (record.series() ? given.days() / record.every() + 2 : 0);
    const int64_t cell_bytes =
        (HasHeritableSpeed(given) ? 40 : 24) + (rules->calendar.removes() ? 4 : 0);
    const int64_t record_bytes = rows * given.species_size() * cell_bytes;
    const auto state_bytes =
        static_cast<int64_t>(ecosystem::SavedSizeBound(*rules, MostCreatures(*rules)));
    shape.max_runs = std::clamp<int64_t>(
        std::min(kRecordBytes / record_bytes, kStateBytes / state_bytes), 1, kMaxEcosystemRuns);
    return shape;
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    return AdvanceEcosystem(task, watch);
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    return CheckEcosystemRecord(settings.ecosystem(), record, stretch);
  }
};

}  // namespace

const Simulator& EcosystemSimulator() {
  static const Simulator* const model = new ForagingSimulator();
  return *model;
}

}  // namespace deme
