#include "core/views/job_views.h"

#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/results/champions.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/views/result_views.h"

namespace deme::views {
namespace {

constexpr int64_t kAnyNumber = std::numeric_limits<int32_t>::max();

absl::Status NoSuchView() { return absl::NotFoundError("a job has no such view"); }

absl::StatusOr<int64_t> Index(const std::string& text, const char* noun, int64_t count) {
  int64_t index = 0;
  if (absl::SimpleAtoi(text, &index) && index >= 0 && index < count) return index;
  return absl::NotFoundError(absl::StrCat("there is no ", noun, " '", text, "'"));
}

std::string ValueOf(const Query& query, const std::string& name, const std::string& otherwise) {
  const auto found = query.find(name);
  return found == query.end() ? otherwise : found->second;
}

}  // namespace

absl::StatusOr<std::string> JobViews::Get(const std::string& path, const Query& query) {
  if (path == "experiment") return ExperimentView(design_);
  if (path == "conditions") return ConditionsView(design_);
  if (path == "sensitivity") return SensitivityView(design_, source_);

  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  if (parts.size() == 2 && parts[0] == "measures") {
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> views,
                          MeasureViews(design_, source_, {parts[1]}));
    return std::move(views.front());
  }
  if (parts[0] != "conditions") return NoSuchView();
  DEME_ASSIGN_OR_RETURN(const int64_t condition,
                        Index(parts[1], "condition", design_.conditions()));
  return OfCondition(condition, Path(parts).subspan(2), query);
}

absl::StatusOr<std::string> JobViews::OfCondition(int64_t condition, Path path,
                                                  const Query& query) {
  if (path.empty()) return ConditionView(design_, source_, condition);
  if (path[0] != "runs") return NoSuchView();
  const bool is_page = path.size() == 1;
  DEME_ASSIGN_OR_RETURN(const int64_t replicate,
                        Index(is_page ? ValueOf(query, "first", "0") : path[1], "replicate",
                              design_.Replicates(condition)));
  if (is_page) return RunsView(design_, source_, condition, replicate);
  return OfRun({condition, replicate, ValueOf(query, "add", "")}, path.subspan(2));
}

absl::StatusOr<std::string> JobViews::OfRun(const Branch& run, Path path) {
  if (path.size() == 1 && path[0] == "branch.yaml") return BranchFile(design_, run);
  if (path.size() == 2 && path[0] == "days") {
    DEME_ASSIGN_OR_RETURN(const int64_t day, Index(path[1], "day", kAnyNumber));
    return days_.Day(run, day);
  }
  if (!design_.experiment().has_evolution()) return NoSuchView();

  DEME_ASSIGN_OR_RETURN(const v1::EvolutionRecord::Run record,
                        FindRun(design_, source_, run.condition, run.replicate));
  if (path.empty()) return RunView(record);
  if (path.size() < 2 || path[0] != "creatures") return NoSuchView();
  DEME_ASSIGN_OR_RETURN(const v1::Creature creature, CreatureNamed(record, path[1]));
  if (path.size() == 2) return CreatureJson(creature);
  if (path.size() != 4 || path[2] != "trials") return NoSuchView();
  DEME_ASSIGN_OR_RETURN(const int64_t terrain, Index(path[3], "terrain", kAnyNumber));
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design_.Settings(run.condition));
  return TrialView(settings.evolution(), creature, terrain);
}

}  // namespace deme::views
