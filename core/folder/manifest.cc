#include "core/folder/manifest.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/version.h"
#include "core/experiment/reader.h"
#include "core/experiment/writer.h"
#include "core/folder/folder.h"
#include "core/model/job_state.h"
#include "core/model/registry.h"
#include "core/results/tables.h"
#include "core/views/status_json.h"

namespace deme {
namespace {

using Json = nlohmann::ordered_json;
using views::TextOrNull;

// Far more than any experiment has. Printing deeper JSON could exhaust the stack.
constexpr int kMaxDepth = 64;

// May throw the JSON library's exceptions.
absl::StatusOr<Manifest> Parse(std::istream& file) {
  // The unordered kind finds keys quickly however many there are.
  const auto json = nlohmann::json::parse(
      file, [](int depth, auto /*event*/, const auto& /*value*/) { return depth < kMaxDepth; });
  if (json.at("format_version") != kFolderFormatVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat("its format_version is ", json.at("format_version").dump(),
                     ", and this version of deme reads ", kFolderFormatVersion));
  }
  const nlohmann::json job = {{"status", json.at("status")}, {"experiment", json.at("experiment")}};
  DEME_ASSIGN_OR_RETURN(
      Design design,
      ReadExperiment(job.dump(), {.file_name = "experiment", .purpose = {.is_to_run = false}}));
  const auto& digest = json.at("digest");
  return Manifest{std::move(design), json.at("status").get<std::string>(),
                  digest.is_null() ? "" : digest.get<std::string>(),
                  json.value("tables_version", 0)};
}

}  // namespace

std::string ManifestText(const v1::Job& job, const results::Overview* overview) {
  const v1::JobStatus& status = job.status();
  const bool done = overview != nullptr && status.state() == v1::JOB_STATE_DONE;
  Json json = {{"format_version", kFolderFormatVersion},
               {"status", JobStateName(status.state())},
               {"partial", !done},
               {"reason", TextOrNull(status.reason())},
               {"suspect", TextOrNull(status.suspect())},
               {"digest", TextOrNull(done ? overview->digest : "")},
               {"program_version", ProgramVersion()},
               {"model", ModelOf(job.experiment()).name},
               {"model_version", job.experiment().model_version()}};
  if (overview != nullptr) {
    json["tables_version"] = results::kTablesVersion;
    json["runs"] = {{"done", overview->done_runs},
                    {"partial", overview->partial_runs},
                    {"failed", overview->failed_runs}};
  }
  std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace);

  // The experiment goes in as its own writer lays it out, with short lists on one line.
  text.resize(text.rfind("\n}"));
  const std::string experiment = ExperimentJson(job.experiment());
  return absl::StrCat(text, ",\n  \"experiment\": ",
                      absl::StrReplaceAll(absl::StripAsciiWhitespace(experiment), {{"\n", "\n  "}}),
                      "\n}\n");
}

absl::StatusOr<Manifest> Manifest::Read(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kManifestName;
  const auto refusal = [&](const std::string& cause) {
    return absl::FailedPreconditionError(absl::StrCat("cannot use ", path.string(), ": ", cause));
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) return refusal("it is missing or unreadable");
  try {
    absl::StatusOr<Manifest> manifest = Parse(file);
    if (!manifest.ok()) return refusal(MessageOf(manifest.status()));
    return manifest;
  } catch (const std::exception& error) {
    return refusal(error.what());
  }
}

}  // namespace deme
