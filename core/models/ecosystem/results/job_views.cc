#include "core/models/ecosystem/results/job_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/models/ecosystem/results/day_views.h"
#include "core/models/ecosystem/results/extinction.h"
#include "core/models/ecosystem/results/limits.h"
#include "core/views/limits.h"
#include "core/views/table_sinks.h"

namespace deme::views {
namespace {

constexpr char kBranchFile[] = "branch.yaml";

Json EcosystemSettings(const v1::Ecosystem& settings) {
  Json species = Json::array();
  for (const v1::Ecosystem::Species& one : settings.species()) {
    Json shares = Json::object();
    for (const v1::Ecosystem::Fraction& share : one.shares()) shares[share.name()] = share.value();
    species.push_back({{"name", one.name()},
                       {"colour", one.colour()},
                       {"speed", one.speed()},
                       {"shares", std::move(shares)}});
  }
  return {{"days", settings.days()},
          {"world_size", settings.world_size()},
          {"tick_rate", settings.tick_rate()},
          {"species", std::move(species)}};
}

// Thins each species' curve in extinction.csv by itself.
Json ThinnedCurves(Json table) {
  const Json rows = std::exchange(table["rows"], Json::array());
  Thinned<Json> curve(kMaxCurveSteps);
  for (size_t i = 0; i < rows.size(); ++i) {
    curve.Add(rows[i]);
    const bool ends_species = i + 1 == rows.size() || rows[i + 1].front() != rows[i].front();
    if (!ends_species) continue;
    for (Json& point : curve.EndingOn(rows[i])) table["rows"].push_back(std::move(point));
    curve = Thinned<Json>(kMaxCurveSteps);
  }
  return table;
}

class Views final : public JobViews {
 public:
  Views(const Design& design, const StretchSource& source)
      : JobViews(design, source), days_(design) {}

  absl::StatusOr<std::string> RecordReplays(Recorder& recorder,
                                            int64_t /*conditions*/) const override {
    DEME_ASSIGN_OR_RETURN(const v1::Model settings, design().Settings(0));
    const int64_t most = std::min<int64_t>(kMaxReportDays, settings.ecosystem().days());
    int64_t days = 0;
    while (days < most && recorder.HasRoom()) {
      DEME_RETURN_IF_ERROR(recorder.Record(absl::StrCat("conditions/0/runs/0/days/", ++days)));
    }
    return days == 0 ? "" : absl::StrCat("the first run up to day ", days);
  }

 private:
  absl::StatusOr<Json> ConditionView(int64_t condition, Readers readers) const override {
    JsonTable extinction(design());
    results::ExtinctionTable writer({design(), extinction, {}});
    readers.push_back(&writer);
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::ConditionView(condition, readers));
    DEME_ASSIGN_OR_RETURN(const auto settings, design().SharedSettings(condition));
    view["ecosystem"] = EcosystemSettings(settings->ecosystem());
    view["extinction"] = ThinnedCurves(extinction.RoundedTable());
    return view;
  }

  absl::StatusOr<Json> RunsView(int64_t condition, int64_t first, Readers readers) const override {
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::RunsView(condition, first, readers));
    // The API promises this key, though these runs have no bodies.
    view["bodies"] = Json::object();
    return view;
  }

  absl::StatusOr<std::string> RunView(int64_t condition, int64_t replicate, Path path,
                                      const Query& query) override {
    const Branch branch{condition, replicate, ValueOf(query, "add")};
    if (path.size() == 1 && path[0] == kBranchFile) return BranchFile(design(), branch);
    if (path.size() != 2 || path[0] != "days") return NoSuchView();
    DEME_ASSIGN_OR_RETURN(const int64_t day, Index(path[1], "day"));
    return days_.Day(branch, day);
  }

  Delivery RunDelivery(const std::string& /*replicate*/, Path path) const override {
    if (path.size() == 1) return {kBranchFile, "application/yaml"};
    // A day's answer may be only a step on the way to it.
    return {.repeatable = false};
  }

  DayViews days_;
};

}  // namespace

std::unique_ptr<JobViews> EcosystemViews(const Design& design, const StretchSource& source) {
  return std::make_unique<Views>(design, source);
}

}  // namespace deme::views
