#include "cli/commands/scoreboard.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <thread>
#include <tuple>

#include "cli/terminal/progress_bar.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/assessment.h"
#include "core/models/creatures/results/tables.h"
#include "core/results/table_writer.h"

namespace deme::cli {
namespace {

constexpr size_t kMaxScores = 2'000'000;
// Enough to fill the SIMD lanes of deme's own physics. A task gains nothing from a batch.
constexpr size_t kCreaturesAtOnce = 64;

struct ScoreEntry {
  size_t creature;
  const Heat* heat;
  int terrain;
  evolution::Assessment assessment;
};

// In order of heat, terrain and creature.
absl::StatusOr<std::vector<ScoreEntry>> EntriesOf(const Lineup& lineup) {
  size_t count = 0;
  for (const Heat& heat : lineup.heats)
    count += heat.creatures.size() * heat.settings.terrain_size();
  if (count > kMaxScores)
    return Refusal("this asks for ", count, " scores, and the limit is ", kMaxScores);
  std::vector<ScoreEntry> entries;
  entries.reserve(count);
  for (const Heat& heat : lineup.heats) {
    for (int terrain = 0; terrain < heat.settings.terrain_size(); ++terrain) {
      for (const size_t creature : heat.creatures) entries.push_back({creature, &heat, terrain});
    }
  }
  return entries;
}

std::vector<std::span<ScoreEntry>> BatchesOf(std::span<ScoreEntry> entries) {
  std::vector<std::span<ScoreEntry>> batches;
  while (!entries.empty()) {
    const ScoreEntry& first = entries.front();
    const size_t most =
        std::min(entries.size(), first.heat->settings.has_task() ? 1 : kCreaturesAtOnce);
    size_t count = 1;
    while (count < most && entries[count].heat == first.heat &&
           entries[count].terrain == first.terrain)
      ++count;
    batches.push_back(entries.first(count));
    entries = entries.subspan(count);
  }
  return batches;
}

absl::Status ScoreBatch(const Lineup& lineup, bool examine, std::span<ScoreEntry> batch) {
  const Heat& heat = *batch.front().heat;
  std::vector<evolution::Trial> trials;
  for (const ScoreEntry& entry : batch) trials.push_back(lineup.TrialOf(entry.creature, heat));
  Watch watch;
  DEME_ASSIGN_OR_RETURN(
      auto assessments,
      Assess(evolution::OnTerrain(heat.settings, batch.front().terrain), trials, examine, watch));
  for (size_t i = 0; i < batch.size(); ++i) batch[i].assessment = std::move(assessments[i]);
  return absl::OkStatus();
}

absl::Status ScoreAll(const Lineup& lineup, const ScoreboardOptions& options,
                      std::span<ScoreEntry> entries) {
  const std::vector<std::span<ScoreEntry>> batches = BatchesOf(entries);
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  ProgressBar bar("scores");
  int64_t done = 0;
  absl::Status status;
  const auto work = [&] {
    for (size_t i = next++; i < batches.size(); i = next++) {
      const absl::Status scored = ScoreBatch(lineup, options.examine, batches[i]);
      const std::lock_guard lock(mutex);
      status.Update(scored);
      if (!status.ok()) return;
      bar.Update(done += std::ssize(batches[i]), std::ssize(entries));
    }
  };
  std::vector<std::thread> threads(std::min<size_t>(options.threads, batches.size()));
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  return status;
}

// In the order in which they first occur.
results::Columns ConditionColumns(const Lineup& lineup) {
  results::Columns columns;
  for (const Heat& heat : lineup.heats) {
    for (const auto& [column, cell] : heat.cells) {
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

results::Cell CellUnder(const std::string& column, const Heat& heat) {
  // What --set gives comes later, and holds.
  const auto found = std::ranges::find(heat.cells.rbegin(), heat.cells.rend(), column,
                                       [](const auto& cell) { return cell.first; });
  return found == heat.cells.rend() ? results::Cell() : results::CellOf(found->second);
}

void PutScore(const evolution::Assessment& assessment, const v1::Evolution& settings,
              results::Row& row) {
  const auto& [result, sd, invalid_trials] = assessment.score;
  row.Put(result.valid() ? ScoreAsWritten(result.fitness, result) : stats::kMissing,
          ScoreAsWritten(result.reached, result), ScoreAsWritten(sd, result), settings.trials(),
          invalid_trials, voxel::CauseName(result.invalid), result.steps,
          result.episode ? std::string_view(result.episode->ending) : std::string_view());
}

}  // namespace

double ScoreAsWritten(double score, const evolution::TrialResult& result) {
  return result.episode ? score : AsWritten(static_cast<float>(score));
}

absl::Status WriteScoreboard(const Lineup& lineup, const ScoreboardOptions& options,
                             results::RowSink& sink) {
  DEME_ASSIGN_OR_RETURN(std::vector<ScoreEntry> entries, EntriesOf(lineup));
  const results::Columns of_conditions = ConditionColumns(lineup);
  results::Columns columns =
      results::Joined({"creature", "id", "replicate", "condition"}, of_conditions);
  columns = results::Joined(std::move(columns), {"terrain", "fitness", "reached", "sd", "trials",
                                                 "invalid", "cause", "steps", "ending", "body"});
  if (options.examine) columns = results::Joined(std::move(columns), {"second_fitness", "flagged"});
  DEME_RETURN_IF_ERROR(sink.Begin(columns));

  DEME_RETURN_IF_ERROR(ScoreAll(lineup, options, entries));
  std::ranges::stable_sort(entries, {}, &ScoreEntry::creature);
  for (const auto& [creature, heat, terrain, assessment] : entries) {
    const FoundCreature& found = lineup.creatures[creature];
    const std::optional<int64_t> id = found.creature.has_id() ? found.creature.id() : found.place;
    results::Row row;
    row.Put(found.source, id ? results::Cell(*id) : results::Cell(), found.replicate,
            heat->condition);
    for (const std::string& column : of_conditions) row.Put(CellUnder(column, *heat));
    row.Put(terrain);
    PutScore(assessment, heat->settings, row);
    const std::string body = results::BodyText(found.creature.body());
    row.Put(body);
    if (const evolution::TrialResult& second = assessment.second; options.examine) {
      row.Put(second.valid() ? ScoreAsWritten(second.fitness, second) : stats::kMissing,
              assessment.flags.empty() ? 0 : 1);
    }
    DEME_RETURN_IF_ERROR(sink.Add(row.cells()));
  }
  return absl::OkStatus();
}

}  // namespace deme::cli
