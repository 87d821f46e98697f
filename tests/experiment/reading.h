#pragma once

#include <gmock/gmock.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/experiment/reader.h"
#include "core/experiment/writer.h"

namespace deme::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Files = std::map<std::string, std::string>;

// As the file e.yaml, with `files` beside it.
inline absl::StatusOr<Design> TryRead(const std::string& text, const Files& files = {},
                                      const std::vector<std::string>& overrides = {}) {
  const FileLoader load = [&](const std::string& name) -> absl::StatusOr<std::string> {
    if (!files.contains(name)) return absl::NotFoundError(name + " is not there");
    return files.at(name);
  };
  return ReadExperiment(text, {"e.yaml", overrides, load});
}

// Also checks that the experiment survives each way of storing it.
inline Design Read(const std::string& text, const Files& files = {},
                   const std::vector<std::string>& overrides = {}) {
  const absl::StatusOr<Design> design = TryRead(text, files, overrides);
  if (!design.ok()) throw std::runtime_error(MessageOf(design.status()));
  const v1::Experiment& experiment = design->experiment();
  for (const absl::StatusOr<Design>& again :
       {ReadExperiment(ExperimentJson(experiment)), TryRead(ExperimentYaml(experiment)),
        Design::Create(experiment)}) {
    if (!again.ok()) throw std::runtime_error("on reading back: " + MessageOf(again.status()));
    EXPECT_EQ(again->experiment().DebugString(), experiment.DebugString());
  }
  return *design;
}

inline std::string Canonical(const std::string& text, const Files& files = {},
                             const std::vector<std::string>& overrides = {}) {
  return ExperimentJson(Read(text, files, overrides).experiment());
}

inline std::string Refusal(const std::string& text, const Files& files = {},
                           const std::vector<std::string>& overrides = {}) {
  const absl::Status status = TryRead(text, files, overrides).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
  return MessageOf(status);
}

// Each pair is a text and the start of its refusal.
inline void ExpectRefusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, start] : cases) EXPECT_THAT(Refusal(text), StartsWith(start)) << text;
}

// `text` is Latin-1.
inline std::string Utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : text)
    bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

}  // namespace deme::testing
