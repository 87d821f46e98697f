#include "core/models/ecosystem/results/trace.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "core/base/number_text.h"
#include "core/models/ecosystem/runs/replay.h"
#include "core/results/reader.h"
#include "core/results/table_writer.h"

namespace deme::results {
namespace {

using ecosystem::CreatureScript;
using ecosystem::DayScript;
using ecosystem::Individual;

Cell UnlessNone(int64_t value) { return value == ecosystem::kNone ? Cell() : Cell(value); }

float DistanceWalked(const CreatureScript& creature) {
  double distance = 0;
  for (const ecosystem::Leg& leg : creature.legs) {
    const double across = double{leg.to.x} - leg.from.x;
    const double down = double{leg.to.y} - leg.from.y;
    distance += std::sqrt(across * across + down * down);
  }
  return static_cast<float>(distance);
}

class TraceRows {
 public:
  TraceRows(const TraceRequest& request, const ecosystem::Rules& rules, RowSink& sink)
      : request_(request), rules_(rules), sink_(sink) {}

  absl::Status Begin() { return sink_.Begin(columns_); }

  // For one that did not forage on that day.
  absl::Status AddBystander(int64_t day, const Individual& creature, std::string_view fate) {
    StartRow(day, creature, fate);
    return EndRow();
  }

  absl::Status AddDay(const DayScript& script) {
    for (const Individual& creature : script.removed) {
      DEME_RETURN_IF_ERROR(AddBystander(script.day, creature, "removed"));
    }
    auto birth = script.births.begin();
    for (int32_t i = 0; i < std::ssize(script.creatures); ++i) {
      const CreatureScript& creature = script.creatures[i];
      DEME_RETURN_IF_ERROR(AddForager(script, creature));
      if (birth == script.births.end() || birth->parent != i) continue;
      const Individual child = {.id = birth->id,
                                .species = birth->species,
                                .speed = birth->speed,
                                .birth_day = static_cast<int32_t>(script.day),
                                .parent_id = static_cast<int64_t>(creature.id),
                                .start = birth->position};
      DEME_RETURN_IF_ERROR(AddBystander(script.day, child, "born"));
      ++birth;
    }
    return absl::OkStatus();
  }

 private:
  absl::Status AddForager(const DayScript& script, const CreatureScript& creature) {
    StartRow(script.day, creature, creature.survives ? "survived" : "died");
    const bool ate = creature.food != ecosystem::kNone;
    row_.Put(InSpace(AsWritten(creature.end.x)), InSpace(AsWritten(creature.end.y)),
             InSpace(AsWritten(DistanceWalked(creature))), UnlessNone(creature.food),
             ate ? InSpace(creature.sat_tick / rules_.tick_rate) : stats::kMissing);
    if (creature.partner == ecosystem::kNone) {
      row_.Put(Cell(), Cell());
    } else {
      const CreatureScript& partner = script.creatures[creature.partner];
      row_.Put(partner.id, rules_.species[partner.species].name);
    }
    row_.Put(creature.eaten, creature.feed_score);
    return EndRow();
  }

  void StartRow(int64_t day, const Individual& creature, std::string_view fate) {
    row_.Resize(0);
    row_.Put(request_.condition, request_.replicate, day, creature.id,
             UnlessNone(creature.parent_id), creature.birth_day,
             rules_.species[creature.species].name, AsWritten(creature.speed), fate,
             InSpace(AsWritten(creature.start.x)), InSpace(AsWritten(creature.start.y)));
  }

  absl::Status EndRow() {
    row_.Resize(columns_.size());
    return sink_.Add(row_.cells());
  }

  // Places and times mean nothing under random mixing.
  double InSpace(double value) const { return rules_.random_mixing ? stats::kMissing : value; }

  const Columns columns_ = {
      "condition", "replicate", "day",  "id",       "parent",  "first_day",
      "species",   "speed",     "fate", "x",        "y",       "end_x",
      "end_y",     "distance",  "food", "sat_time", "partner", "partner_species",
      "eaten",     "feed_score"};
  const TraceRequest& request_;
  const ecosystem::Rules& rules_;
  RowSink& sink_;
  Row row_;
};

absl::Status CheckCourse(EcosystemReplay replay, const StoredCourse& stored) {
  Watch watch;
  DEME_RETURN_IF_ERROR(replay.AdvanceTo(stored.day, watch));
  if (replay.hash().bytes() == stored.hash) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("the stored run differs, by day ", stored.day,
                                          ", from what its seed gives; see `deme verify`"));
}

}  // namespace

absl::StatusOr<std::optional<StoredCourse>> FindStoredCourse(const StretchSource& source,
                                                             const TraceRequest& request) {
  std::optional<StoredCourse> course;
  ScanOptions range = OneCondition(request.condition, request.replicate, request.replicate + 1);
  range.end_step = request.last_day + 1;
  DEME_RETURN_IF_ERROR(source.Scan(range, [&](const v1::Stretch& stretch) {
    const size_t start =
        (request.replicate - stretch.block().first_replicate()) * CourseHash::kSize;
    if (start < stretch.hashes().size()) {
      course = {stretch.end_step() - 1, stretch.hashes().substr(start, CourseHash::kSize)};
    }
    return absl::OkStatus();
  }));
  return course;
}

absl::Status WriteTrace(const Design& design, const TraceRequest& request,
                        const std::optional<StoredCourse>& stored, RowSink& sink) {
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(request.condition));
  const RunSeed seed = {design.experiment().seed(), static_cast<uint64_t>(request.replicate)};
  DEME_ASSIGN_OR_RETURN(EcosystemReplay replay, EcosystemReplay::Start(settings.ecosystem(), seed));
  Watch watch;
  if (stored) {
    DEME_RETURN_IF_ERROR(replay.AdvanceTo(std::min(request.first_day - 1, stored->day), watch));
    DEME_RETURN_IF_ERROR(CheckCourse(replay, *stored));
  }
  DEME_RETURN_IF_ERROR(replay.AdvanceTo(request.first_day - 1, watch));

  TraceRows rows(request, replay.rules(), sink);
  DEME_RETURN_IF_ERROR(rows.Begin());
  for (size_t place = 0; request.first_day == 0 && place < replay.population(); ++place) {
    DEME_RETURN_IF_ERROR(rows.AddBystander(0, replay.IndividualAt(place), "placed"));
  }
  while (replay.day() < request.last_day) {
    if (replay.population() == 0) {
      const int64_t arrival = replay.rules().calendar.NextArrivalAfter(replay.day());
      if (arrival > request.last_day) break;
      DEME_RETURN_IF_ERROR(replay.AdvanceTo(arrival - 1, watch));
    }
    DEME_ASSIGN_OR_RETURN(const DayScript script, replay.PlayNextDay(watch));
    DEME_RETURN_IF_ERROR(rows.AddDay(script));
  }
  return absl::OkStatus();
}

}  // namespace deme::results
