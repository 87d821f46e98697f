#include "core/views/cluster_views.h"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "core/base/refusal.h"
#include "core/base/version.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/experiment/schema.h"
#include "core/experiment/writer.h"
#include "core/model/registry.h"
#include "core/views/json.h"
#include "core/views/status_json.h"
#include "core/views/unused_keys.h"

namespace deme::views {
namespace {

constexpr char kMissingFile[] = "deme/missing-file";

Json OrNull(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

// Gives a discarded value for what is not JSON, or is nested deeper than a submission is.
Json ParseShallow(const std::string& text) {
  constexpr int kMaxDepth = 3;
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth <= kMaxDepth; }, false);
}

// The files of a submission. A browser knows no folders, so an upload with a bare name also serves
// a path that ends in it, but never two paths, which on a disk would be two files. "./" before
// that name keeps it to the bare path.
class Uploads {
 public:
  explicit Uploads(Json files) : files_(std::move(files)) {}

  absl::StatusOr<std::string> Load(const std::string& name) {
    const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
    for (const std::string& upload : {name, path.string(), "./" + name, path.filename().string()}) {
      if (!files_.contains(upload)) continue;
      const std::string& served = served_.try_emplace(upload, name).first->second;
      if (std::filesystem::path(served).lexically_normal() != path) {
        // The one to ask for is one whose path can tell it from the other.
        return Missing(path.has_parent_path() ? name : served,
                       absl::StrCat("the upload '", upload, "' could be '", served, "' or '", name,
                                    "'; give each its own file"));
      }
      if (std::optional<std::string> bytes = BytesIn(files_, upload)) return *std::move(bytes);
      return Refusal("the upload '", upload, R"(' must be text or {"base64": TEXT})");
    }
    return Missing(name, absl::StrCat("no file named '", name, "' was uploaded"));
  }

  // `error`, with the name of the file that it is for want of. A reader may also do without one.
  absl::Status Noted(absl::Status error) const {
    if (!missing_.empty() && absl::StrContains(error.message(), why_missing_)) {
      error.SetPayload(kMissingFile, absl::Cord(missing_));
    }
    return error;
  }

  const std::map<std::string, std::string>& served() const { return served_; }

 private:
  absl::Status Missing(const std::string& name, const std::string& cause) {
    missing_ = name;
    why_missing_ = cause;
    return Refusal(cause);
  }

  Json files_;
  // The path that each upload stands for.
  std::map<std::string, std::string> served_;
  std::string missing_;
  std::string why_missing_;
};

// Names only, for a form to know what the server has of its own.
std::vector<std::string> VariablesThatAreSet() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("DEME_") && !text.ends_with('='))
      names.emplace_back(text.substr(0, text.find('=')));
  }
  return names;
}

Json SettingsJson(const Design& design) {
  return Json::parse(ExperimentJson(design.experiment()), nullptr, false);
}

}  // namespace

std::string ServerView(const std::string& mode, const std::string& person, bool can_sign_out) {
  return JsonText({{"mode", mode},
                   {"can_sign_out", can_sign_out},
                   {"program_version", ProgramVersion()},
                   {"person", TextOrNull(person)}});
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

std::string EventsView(const std::vector<v1::Event>& events, bool more) {
  Json list = Json::array();
  for (const v1::Event& event : events) list.emplace_back(EventJson(event));
  return JsonText({{"events", std::move(list)}, {"more", more}});
}

std::string SchemaView() {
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
  Json models = Json::array();
  Json defaults = Json::object();
  Json unused = Json::object();
  for (const Model* model : AllModels()) {
    models.push_back(model->name);
    const absl::StatusOr<Design> design = ReadExperiment(model->name + ": {}");
    if (!design.ok()) continue;
    defaults[model->name] = SettingsJson(*design);
    unused[model->name] = KeysWithoutUse(*design);
  }
  return JsonText({{"keys", std::move(keys)},
                   {"models", std::move(models)},
                   {"defaults", std::move(defaults)},
                   {"unused", std::move(unused)},
                   {"variables", VariablesThatAreSet()}});
}

absl::StatusOr<Submission> ReadSubmission(const std::string& body) {
  Json request = ParseShallow(body);
  std::optional<std::string> bytes = BytesIn(request, "experiment");
  if (!bytes) {
    return Refusal(
        "the body must be a JSON object whose `experiment` is the text of an experiment file, or "
        "its bytes as {\"base64\": TEXT}");
  }
  Uploads uploads(std::move(request["files"]));
  const ReadOptions options = {
      .file_name = TextIn(request, "file_name").value_or("experiment"),
      .load = [&uploads](const std::string& name) { return uploads.Load(name); }};
  const auto read = [&]() -> absl::StatusOr<FormReading> {
    if (request["is_form"] == true) return ReadForm(*bytes, options);
    DEME_ASSIGN_OR_RETURN(Design design, ReadExperiment(*bytes, options));
    return FormReading{std::move(design)};
  }();
  if (!read.ok()) return uploads.Noted(read.status());
  return Submission{read->design, TextIn(request, "request_id").value_or(""), uploads.served(),
                    read->dropped};
}

std::string SubmissionView(const Submission& submission) {
  const Design& design = submission.design;
  std::set<std::string> unused = submission.dropped;
  for (std::string& key : KeysWithoutUse(design)) unused.insert(std::move(key));
  return JsonText({{"conditions", design.conditions()},
                   {"runs", design.TotalRuns()},
                   {"stops_early", design.experiment().has_stop_when()},
                   {"warnings", design.Warnings()},
                   {"yaml", ExperimentYaml(design.experiment())},
                   {"settings", SettingsJson(design)},
                   {"unused", unused},
                   {"paths", submission.paths}});
}

absl::StatusOr<std::string> TextView(const std::string& bytes) {
  DEME_ASSIGN_OR_RETURN(const std::string text, input::DecodeText(bytes, input::Place::In("file")));
  return JsonText({{"text", text}});
}

std::string FaultView(const absl::Status& error) {
  const Fault fault = FaultOf(error);
  Json view = {{"error", MessageOf(error)},
               {"file", fault.file},
               {"line", fault.line},
               {"key", fault.key},
               {"cause", fault.cause}};
  if (const auto name = error.GetPayload(kMissingFile)) view["missing_file"] = std::string(*name);
  return JsonText(view);
}

}  // namespace deme::views
