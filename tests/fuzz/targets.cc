#include "tests/fuzz/targets.h"

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "core/base/unicode.h"
#include "core/experiment/fault.h"
#include "core/experiment/reader.h"
#include "core/experiment/writer.h"
#include "core/models/program/protocol.h"

namespace deme::fuzz {
namespace {

// A refusal must be fit to show. Whatever is accepted must come back the same from either writer.
std::string Judge(const absl::StatusOr<Design>& design) {
  if (!design.ok()) {
    const bool is_fit = design.status().code() == absl::StatusCode::kInvalidArgument &&
                        IsUtf8(MessageOf(design.status())) &&
                        !FaultOf(design.status()).cause.empty();
    return is_fit ? "" : "an unfit error: " + design.status().ToString();
  }
  if (design->Cells(design->conditions() - 1).size() != design->columns().size()) {
    return "a condition's cells do not match the columns";
  }
  const v1::Experiment& experiment = design->experiment();
  for (const std::string& text : {ExperimentJson(experiment), ExperimentYaml(experiment)}) {
    const absl::StatusOr<Design> again = ReadExperiment(text, {.purpose = {.is_to_run = false}});
    if (!again.ok()) return absl::StrCat(again.status().ToString(), " in\n", text);
    if (again->experiment().SerializeAsString() != experiment.SerializeAsString()) {
      return absl::StrCat("this\n", text, "came back as\n", ExperimentJson(again->experiment()));
    }
  }
  return "";
}

// The text of an experiment, and then any overrides, each after "\n--set ".
std::string FuzzExperiment(const std::string& bytes) {
  const std::vector<std::string> parts = absl::StrSplit(bytes, "\n--set ");
  return Judge(ReadExperiment(parts[0], {.overrides = {parts.begin() + 1, parts.end()}}));
}

std::string JudgeWithFile(const std::string& experiment, const std::string& bytes) {
  return Judge(ReadExperiment(experiment, {.load = [&](const std::string&) { return bytes; }}));
}

std::string FuzzConditions(const std::string& bytes) {
  return JudgeWithFile(R"({"ecosystem": {"events": [{"day": 1}]}, "conditions": "file"})", bytes) +
         JudgeWithFile(R"({"evolution": {}, "conditions": "file"})", bytes);
}

// Creatures, bodies (drawn, .npy and .npz), actions and worlds.
std::string FuzzAttachments(const std::string& bytes) {
  return JudgeWithFile(R"({"evolution.start_from": "file"})", bytes) +
         JudgeWithFile(R"({"evolution.body": "file"})", bytes) +
         JudgeWithFile(R"({"episode": {"task": "Walker-v0", "body": [[3, 4]], "actions": "file"}})",
                       bytes) +
         JudgeWithFile(R"({"evolution.terrain.file": "file"})", bytes) +
         JudgeWithFile(R"({"evolution": {"task": "Walker-v0", "start_from": "file"}})", bytes) +
         JudgeWithFile(R"({"evolution": {"task": "Walker-v0", "world": "file"}})", bytes);
}

// Measured data for a fit.
std::string FuzzTarget(const std::string& bytes) {
  return JudgeWithFile(R"({"ecosystem": {}, "target": "file"})", bytes) +
         JudgeWithFile(R"({"program": {"command": ["model"]}, "target": "file"})", bytes);
}

// A line of a program's output. An answer must stay the same when it is spelt as plain JSON.
std::string FuzzAnswer(const std::string& bytes) {
  const auto answer = program::ReadAnswer(bytes);
  if (!answer.ok()) {
    return IsUtf8(MessageOf(answer.status())) ? ""
                                              : "an unfit error: " + answer.status().ToString();
  }
  if (!answer->has_value()) return "";
  const std::string plain =
      nlohmann::json{{"measures", (*answer)->measures}, {"series", (*answer)->series}}.dump();
  const auto again = program::ReadAnswer(plain);
  const bool is_same = again.ok() && again->has_value() && (*again)->Hash() == (*answer)->Hash();
  return is_same ? "" : "another answer as " + plain;
}

}  // namespace

Target TargetNamed(const std::string& name) {
  if (name == "experiment") return FuzzExperiment;
  if (name == "conditions") return FuzzConditions;
  if (name == "target") return FuzzTarget;
  if (name == "formula") return FuzzFormula;
  if (name == "answer") return FuzzAnswer;
  return name == "attachments" ? FuzzAttachments : nullptr;
}

}  // namespace deme::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("DEME_FUZZ_TARGET");
  static const deme::fuzz::Target target = deme::fuzz::TargetNamed(name != nullptr ? name : "");
  const std::string finding = target != nullptr ? target(std::string(data, data + size))
                                                : "DEME_FUZZ_TARGET names no target";
  if (finding.empty()) return 0;
  std::fprintf(stderr, "%s\n", finding.c_str());
  std::abort();
}
