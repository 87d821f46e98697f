#include "core/models/creatures/evaluation/score_table.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <set>
#include <span>

#include "core/base/refusal.h"
#include "core/base/thread_pool.h"
#include "core/models/creatures/evaluation/examination.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/tables.h"
#include "core/results/table_writer.h"

namespace deme::evolution {
namespace {

constexpr size_t kMaxScores = 2'000'000;
// Enough to fill the SIMD lanes of deme's own physics. A task gains nothing from a batch.
constexpr size_t kCreaturesAtOnce = 64;

struct ScoreEntry {
  size_t creature;
  const TrialGroup* group;
  int terrain;
  Examination examination;
};

// In order of group, terrain and creature.
absl::StatusOr<std::vector<ScoreEntry>> EntriesOf(const TrialPlan& plan) {
  size_t count = 0;
  for (const TrialGroup& group : plan.groups)
    count += group.creatures.size() * group.setup.terrain_count();
  if (count > kMaxScores)
    return Refusal("this asks for ", count, " scores, and the limit is ", kMaxScores);
  std::vector<ScoreEntry> entries;
  entries.reserve(count);
  for (const TrialGroup& group : plan.groups) {
    for (int terrain = 0; terrain < group.setup.terrain_count(); ++terrain) {
      for (const size_t creature : group.creatures) entries.push_back({creature, &group, terrain});
    }
  }
  return entries;
}

std::vector<std::span<ScoreEntry>> BatchesOf(std::span<ScoreEntry> entries) {
  std::vector<std::span<ScoreEntry>> batches;
  while (!entries.empty()) {
    const ScoreEntry& first = entries.front();
    const size_t most = std::min(entries.size(), first.group->setup.scene ? 1 : kCreaturesAtOnce);
    size_t count = 1;
    while (count < most && entries[count].group == first.group &&
           entries[count].terrain == first.terrain)
      ++count;
    batches.push_back(entries.first(count));
    entries = entries.subspan(count);
  }
  return batches;
}

absl::Status ScoreBatch(const TrialPlan& plan, bool examine, std::span<ScoreEntry> batch) {
  const TrialGroup& group = *batch.front().group;
  std::vector<Trial> trials;
  for (const ScoreEntry& entry : batch) trials.push_back(plan.TrialOf(entry.creature, group));
  DEME_ASSIGN_OR_RETURN(auto results,
                        Examine(trials, group.setup.OnTerrain(batch.front().terrain), examine));
  for (size_t i = 0; i < batch.size(); ++i) batch[i].examination = std::move(results[i]);
  return absl::OkStatus();
}

absl::Status ScoreAll(const TrialPlan& plan, const ScoreTableOptions& options,
                      std::span<ScoreEntry> entries) {
  const std::vector<std::span<ScoreEntry>> batches = BatchesOf(entries);
  std::mutex mutex;
  int64_t done = 0;
  absl::Status status;
  ThreadPool pool(static_cast<int>(std::min<size_t>(options.threads, batches.size())));
  pool.Run(batches.size(), [&](size_t i) {
    if (const std::lock_guard lock(mutex); !status.ok()) return;
    const absl::Status scored = ScoreBatch(plan, options.examine, batches[i]);
    const std::lock_guard lock(mutex);
    status.Update(scored);
    options.on_progress(done += std::ssize(batches[i]), std::ssize(entries));
  });
  return status;
}

// In the order in which they first occur.
results::Columns ConditionColumns(const TrialPlan& plan) {
  results::Columns columns;
  for (const TrialGroup& group : plan.groups) {
    for (const auto& [column, cell] : group.cells) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

results::Cell CellUnder(const std::string& column, const TrialGroup& group) {
  // What --set gives comes later, and holds.
  const auto found = std::ranges::find(group.cells.rbegin(), group.cells.rend(), column,
                                       [](const auto& cell) { return cell.first; });
  return found == group.cells.rend() ? results::Cell() : results::CellOf(found->second);
}

double MeasureOf(const std::string& name, const TrialGroup& group, const TrialResult& result) {
  const std::vector<std::string> names = MeasureNames(group.settings);
  const auto found = std::ranges::find(names, name);
  return found != names.end() && result.valid() ? result.episode->measures[found - names.begin()]
                                                : stats::kMissing;
}

// The row refers to `cause`.
void PutScore(const Score& score, std::string& cause, results::Row& row) {
  const TrialResult& result = score.result;
  cause = result.cause();
  row.Put(result.valid() ? ScoreAsWritten(result.fitness, result) : stats::kMissing,
          ScoreAsWritten(result.reached, result), ScoreAsWritten(score.sd, result), score.trials,
          score.invalid_trials, cause, result.steps,
          result.episode ? std::string_view(result.episode->ending) : std::string_view());
}

}  // namespace

absl::Status WriteScoreTable(const TrialPlan& plan, const ScoreTableOptions& options,
                             results::RowSink& sink) {
  DEME_ASSIGN_OR_RETURN(std::vector<ScoreEntry> entries, EntriesOf(plan));
  const results::Columns of_conditions = ConditionColumns(plan);
  results::Columns columns =
      results::Joined({"creature", "id", "replicate", "condition"}, of_conditions);
  columns = results::Joined(std::move(columns), {"terrain", "fitness", "reached", "sd", "trials",
                                                 "invalid", "cause", "steps", "ending", "body"});
  if (options.examine) columns = results::Joined(std::move(columns), {"second_fitness", "flagged"});
  std::set<std::string> measures;
  for (const TrialGroup& group : plan.groups)
    std::ranges::copy(MeasureNames(group.settings), std::inserter(measures, measures.end()));
  columns.insert(columns.end(), measures.begin(), measures.end());
  DEME_RETURN_IF_ERROR(sink.Begin(columns));

  DEME_RETURN_IF_ERROR(ScoreAll(plan, options, entries));
  std::ranges::stable_sort(entries, {}, &ScoreEntry::creature);
  for (const auto& [creature, group, terrain, examination] : entries) {
    const FoundCreature& found = plan.creatures[creature];
    const std::optional<int64_t> id = found.id();
    results::Row row;
    row.Put(found.source, id ? results::Cell(*id) : results::Cell(), found.replicate,
            group->condition);
    for (const std::string& column : of_conditions) row.Put(CellUnder(column, *group));
    row.Put(terrain);
    std::string cause;
    PutScore(examination.score, cause, row);
    const std::string body = results::BodyText(found.creature.body());
    row.Put(body);
    if (const TrialResult& second = examination.checks.second; options.examine) {
      row.Put(second.valid() ? ScoreAsWritten(second.fitness, second) : stats::kMissing,
              examination.doubts().any() ? 1 : 0);
    }
    for (const std::string& name : measures)
      row.Put(MeasureOf(name, *group, examination.score.result));
    DEME_RETURN_IF_ERROR(sink.Add(row.cells()));
  }
  return absl::OkStatus();
}

}  // namespace deme::evolution
