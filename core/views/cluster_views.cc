#include "core/views/cluster_views.h"

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "core/base/version.h"
#include "core/experiment/fault.h"
#include "core/experiment/reader.h"
#include "core/experiment/schema.h"
#include "core/experiment/writer.h"
#include "core/views/json.h"
#include "core/views/status_json.h"

namespace deme::views {
namespace {

Json OrNull(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

// Gives a discarded value for what is not JSON, or is nested deeper than a submission is.
Json ParseShallow(const std::string& text) {
  constexpr int kMaxDepth = 2;
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth <= kMaxDepth; }, false);
}

std::optional<std::string> TextIn(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) return std::nullopt;
  return found->get<std::string>();
}

}  // namespace

std::string ServerView(const std::string& mode) {
  return JsonText({{"mode", mode}, {"program_version", ProgramVersion()}});
}

std::string StatusView(const v1::JobStatus& status) { return JsonText(JobJson(status)); }

std::string JobsView(const std::vector<v1::JobStatus>& jobs) {
  Json list = Json::array();
  for (const v1::JobStatus& job : jobs) list.emplace_back(JobJson(job));
  return JsonText({{"jobs", std::move(list)}});
}

std::string WorkersView(const std::vector<v1::WorkerStatus>& workers) {
  Json list = Json::array();
  for (const v1::WorkerStatus& worker : workers) list.emplace_back(WorkerJson(worker));
  return JsonText({{"workers", std::move(list)}});
}

absl::StatusOr<std::string> SchemaView() {
  Json keys = Json::array();
  for (const KeyInfo& key : ExperimentKeys()) {
    keys.push_back({{"path", key.path},
                    {"type", key.type},
                    {"default", key.default_value},
                    {"min", OrNull(key.min)},
                    {"max", OrNull(key.max)},
                    {"above", OrNull(key.above)},
                    {"choices", key.choices},
                    {"doc", key.doc}});
  }
  Json defaults;
  for (const std::string model : {"ecosystem", "evolution"}) {
    DEME_ASSIGN_OR_RETURN(const Design design, ReadExperiment(model + ": {}"));
    defaults[model] = Json::parse(ExperimentJson(design.experiment()), nullptr, false);
  }
  return JsonText({{"keys", std::move(keys)}, {"defaults", std::move(defaults)}});
}

absl::StatusOr<Submission> ReadSubmission(const std::string& body) {
  const Json request = ParseShallow(body);
  const std::optional<std::string> text = TextIn(request, "experiment");
  if (!text) {
    return absl::InvalidArgumentError(
        "the body must be a JSON object whose `experiment` is the text of an experiment file");
  }
  const FileLoader load = [&request](const std::string& name) -> absl::StatusOr<std::string> {
    const auto files = request.find("files");
    const auto file = files == request.end() ? std::nullopt : TextIn(*files, name);
    if (file) return *file;
    return absl::InvalidArgumentError(absl::StrCat("no file named '", name, "' was uploaded"));
  };
  DEME_ASSIGN_OR_RETURN(Design design,
                        ReadExperiment(*text, {.file_name = "experiment", .load = load}));
  return Submission{std::move(design), TextIn(request, "request_id").value_or("")};
}

std::string SubmissionView(const Submission& submission) {
  const Design& design = submission.design;
  return JsonText({{"conditions", design.conditions()},
                   {"runs", design.TotalRuns()},
                   {"yaml", ExperimentYaml(design.experiment())}});
}

std::string FaultView(const absl::Status& error) {
  const Fault fault = FaultOf(error);
  return JsonText({{"error", MessageOf(error)},
                   {"file", fault.file},
                   {"line", fault.line},
                   {"key", fault.key},
                   {"cause", fault.cause}});
}

}  // namespace deme::views
