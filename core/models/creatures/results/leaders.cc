#include "core/models/creatures/results/leaders.h"

#include <map>
#include <utility>

#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/views/limits.h"

namespace deme::views {
namespace {

constexpr int64_t kMostLeaders = 240;

// Brings all of `leader` up to date with a run that has a champion, but for that champion itself.
bool TakesLead(const results::StoredRun& run, Leader& leader) {
  const double fitness = FitnessOf(run.record().best());
  if (leader.runs++ > 0 && !(fitness > leader.fitness)) return false;
  leader.replicate = run.replicate();
  leader.is_done = run.block.status == results::RunStatus::kDone;
  leader.fitness = fitness;
  return true;
}

void Consider(const results::StoredRun& run, std::vector<Leader>& leaders) {
  const int64_t condition = run.block.block.condition();
  if (leaders.empty() || leaders.back().condition != condition)
    leaders.push_back({.condition = condition, .task = std::string(run.settings.task())});
  Leader& leader = leaders.back();
  if (TakesLead(run, leader)) leader.champion = ChampionJson(run.SoFar().best(), run.settings);
}

}  // namespace

results::RunVisitor LeaderReader(std::optional<int64_t>& replicate) {
  return results::RunVisitor(
      [&replicate, leader = Leader()](const results::StoredRun& run) mutable {
        if (run.record().has_best() && TakesLead(run, leader)) replicate = leader.replicate;
        return absl::OkStatus();
      });
}

absl::StatusOr<std::vector<Leader>> LeadersOf(const Design& design, const StretchSource& source) {
  std::vector<Leader> leaders;
  results::RunVisitor reader([&](const results::StoredRun& run) {
    if (run.record().has_best()) Consider(run, leaders);
    return absl::OkStatus();
  });
  DEME_RETURN_IF_ERROR(
      results::ReadResults(design, source, {&reader}, {.end_condition = kMaxListedConditions}));
  std::map<std::string, Leader*> by_task;
  for (Leader& leader : leaders) {
    Leader*& best = by_task[leader.task];
    if (best == nullptr || leader.fitness > best->fitness) best = &leader;
  }
  for (const auto& [task, best] : by_task) best->leads_task = true;
  std::erase_if(leaders, [](const Leader& leader) {
    return leader.condition >= kMostLeaders && !leader.leads_task;
  });
  return leaders;
}

std::string LeadersView(const std::vector<Leader>& leaders) {
  Json list = Json::array();
  for (const Leader& leader : leaders) {
    list.push_back({{"condition", leader.condition},
                    {"replicate", leader.replicate},
                    {"task", leader.task.empty() ? Json() : Json(leader.task)},
                    {"runs", leader.runs},
                    {"is_done", leader.is_done},
                    {"leads_task", leader.leads_task},
                    {"champion", leader.champion}});
  }
  return JsonText({{"champions", std::move(list)}, {"most_conditions", kMostLeaders}});
}

}  // namespace deme::views
