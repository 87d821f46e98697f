#include "core/models/creatures/results/job_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/models/creatures/evolution/niche.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/gym_export.h"
#include "core/models/creatures/results/champions.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/models/creatures/results/leaders.h"
#include "core/models/creatures/results/trial_views.h"
#include "core/results/cost_table.h"
#include "core/results/tables.h"
#include "core/views/limits.h"
#include "core/views/table_sinks.h"

namespace deme::views {
namespace {

// Beside a long curve, this many of its latest generations are given in full.
constexpr int64_t kRecentGenerations = 500;

std::string Lower(const auto& name) { return absl::AsciiStrToLower(std::string(name)); }

Json EvolutionSettings(const v1::Evolution& settings) {
  Json terrains = Json::array();
  for (const v1::Terrain& terrain : settings.terrain()) {
    terrains.push_back(terrain.has_file() ? "file" : Lower(v1::Terrain::Kind_Name(terrain.kind())));
  }
  const auto [x, y] = evolution::AxesOf(settings);
  return {{"generations", settings.generations()},
          {"max_steps", settings.has_max_steps() ? Json(settings.max_steps()) : Json()},
          {"task", settings.has_task() ? Json(settings.task()) : Json()},
          {"objective", Lower(v1::Evolution::Objective_Name(settings.objective()))},
          {"terrains", std::move(terrains)},
          {"archive",
           {{"x", x.name},
            {"x_range", {x.min, x.max}},
            {"y", y.name},
            {"y_range", {y.min, y.max}},
            {"bins", settings.map_elites().bins()}}}};
}

absl::StatusOr<std::string> GymFile(const v1::Evolution& settings, const v1::Creature& creature,
                                    const std::string& name) {
  if (!settings.has_task() || (name != kRobotFile && name != kActionsFile)) {
    return absl::NotFoundError("only a task's creature has robot.npz and actions.npy");
  }
  DEME_ASSIGN_OR_RETURN(const evolution::Replay replay, ReplayCreature(settings, creature, 0));
  return name == kRobotFile ? RobotNpz(replay.body) : ActionsNpy(replay.actions);
}

class Views final : public JobViews {
 public:
  using JobViews::JobViews;

  absl::Status RecordCondition(Recorder& recorder, int64_t condition) const override {
    DEME_RETURN_IF_ERROR(JobViews::RecordCondition(recorder, condition));
    std::optional<int64_t> leader;
    results::RunVisitor reader = LeaderReader(leader);
    DEME_RETURN_IF_ERROR(
        results::ReadResults(design(), source(), {&reader}, results::OneCondition(condition)));
    return leader ? recorder.Record(RunPath(condition, *leader)) : absl::OkStatus();
  }

  // Each task's best creature, whatever the room. Then each condition's, those that their runs
  // started with, and the other runs of the first condition.
  absl::StatusOr<std::string> RecordReplays(Recorder& recorder, int64_t conditions) const override {
    if (design().conditions() > 1) DEME_RETURN_IF_ERROR(recorder.Record("champions"));
    DEME_ASSIGN_OR_RETURN(const std::vector<Leader> leaders, LeadersOf(design(), source()));
    std::set<std::string> runs;
    const auto record = [&](int64_t condition, int64_t replicate, const char* creature) {
      const std::string& run = *runs.insert(RunPath(condition, replicate)).first;
      DEME_RETURN_IF_ERROR(recorder.Record(run));
      return recorder.Record(absl::StrCat(run, "/creatures/", creature, "/trials/0"));
    };
    for (const Leader& leader : leaders) {
      if (!leader.leads_task) continue;
      DEME_RETURN_IF_ERROR(RecordCondition(recorder, leader.condition));
      DEME_RETURN_IF_ERROR(record(leader.condition, leader.replicate, "best"));
    }
    for (const char* creature : {"best", "first"}) {
      for (const Leader& leader : leaders) {
        if (leader.condition < conditions && recorder.HasRoom())
          DEME_RETURN_IF_ERROR(record(leader.condition, leader.replicate, creature));
      }
    }
    const int64_t listed = std::min(design().Replicates(0), kRunsPerPage);
    for (int64_t replicate = 0; replicate < listed && recorder.HasRoom(); ++replicate) {
      for (const char* creature : {"best", "first"})
        DEME_RETURN_IF_ERROR(record(0, replicate, creature));
    }
    return absl::StrCat("one trial of the champion of ", runs.size(),
                        runs.size() == 1 ? " run" : " runs");
  }

 private:
  static std::string RunPath(int64_t condition, int64_t replicate) {
    return absl::StrCat("conditions/", condition, "/runs/", replicate);
  }

  absl::StatusOr<std::string> JobView(const std::string& name) const override {
    if (name != "champions") return NoSuchView();
    DEME_ASSIGN_OR_RETURN(const std::vector<Leader> leaders, LeadersOf(design(), source()));
    return LeadersView(leaders);
  }

  absl::StatusOr<Json> ConditionView(int64_t condition, Readers readers) const override {
    std::optional<int64_t> leader;
    results::RunVisitor of_leader = LeaderReader(leader);
    JsonTable recent(design());
    DEME_ASSIGN_OR_RETURN(const auto of_recent,
                          results::TableWriter("summary", design(), recent,
                                               {.live = true, .recent_steps = kRecentGenerations}));
    JsonTable by_steps(design());
    results::CostTable of_steps({design(), by_steps, {.live = true}});
    readers.insert(readers.end(), {&of_leader, of_recent.get(), &of_steps});
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::ConditionView(condition, readers));
    DEME_ASSIGN_OR_RETURN(const v1::Model settings, design().Settings(condition));
    view["evolution"] = EvolutionSettings(settings.evolution());
    const bool is_long = !recent.rows().empty() && recent.rows().front().front() != 0;
    view["recent"] = is_long ? recent.RoundedTable() : Json();
    view["summary_by_steps"] = by_steps.RoundedTable();
    view["best_replicate"] = leader ? Json(*leader) : Json();
    return view;
  }

  absl::StatusOr<Json> RunsView(int64_t condition, int64_t first, Readers readers) const override {
    Json bodies = Json::object();
    results::RunVisitor champions([&](const results::StoredRun& run) {
      if (run.record().has_best())
        bodies[absl::StrCat(run.replicate())] = BodyRows(run.record().best().creature().body());
      return absl::OkStatus();
    });
    readers.push_back(&champions);
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::RunsView(condition, first, readers));
    view["bodies"] = std::move(bodies);
    return view;
  }

  absl::StatusOr<std::string> RunView(int64_t condition, int64_t replicate, Path path,
                                      const Query& /*query*/) override {
    DEME_ASSIGN_OR_RETURN(const v1::EvolutionRecord::Run record,
                          FindRun(design(), source(), condition, replicate));
    DEME_ASSIGN_OR_RETURN(const v1::Model settings, design().Settings(condition));
    if (path.empty()) return ChampionsView(record, settings.evolution());
    if (path.size() < 2 || path[0] != "creatures") return NoSuchView();
    DEME_ASSIGN_OR_RETURN(const v1::Creature creature,
                          CreatureNamed(record, settings.evolution(), path[1]));
    if (path.size() == 2) return CreatureJson(creature);
    if (path.size() == 3) return GymFile(settings.evolution(), creature, path[2]);
    if (path.size() != 4 || path[2] != "trials") return NoSuchView();
    DEME_ASSIGN_OR_RETURN(const int64_t terrain, Index(path[3], "terrain"));
    return TrialView(settings.evolution(), creature, terrain,
                     /*with_checks=*/path[1].starts_with("elite"));
  }

  Delivery RunDelivery(const std::string& replicate, Path path) const override {
    if (path.size() == 3) {
      return {.file_name = path[2], .content_type = "application/octet-stream"};
    }
    if (path.size() != 2) return {};
    return {.file_name = absl::StrCat("replicate-", replicate, "-", path[1], ".json")};
  }
};

}  // namespace

std::unique_ptr<JobViews> EvolutionViews(const Design& design, const StretchSource& source) {
  return std::make_unique<Views>(design, source);
}

}  // namespace deme::views
