#pragma once

#include <gtest/gtest.h>

#include <list>
#include <memory>
#include <string>

#include "coordinator/client/job_client.h"
#include "tests/end_to_end/process.h"

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

namespace deme::testing {

// Experiment files that every test finds in its folder. The first two take a few hundredths of a
// second, and the third long enough to be disturbed. The last two never end.
inline constexpr char kEcosystem[] = "ecosystem.yaml";
inline constexpr char kEvolution[] = "evolution.yaml";
inline constexpr char kLonger[] = "longer.yaml";
inline constexpr char kOneEndlessRun[] = "one-endless-run.yaml";
inline constexpr char kEndlessRuns[] = "endless-runs.yaml";

// More than an empty store takes, and less than 300 runs of `kEcosystem` do.
inline constexpr int kLittleRoom = 400'000;

struct Outcome {
  int status;
  std::string out;
  std::string errors;
};

Words operator+(Words first, const Words& second);

// The value of a key of a JSON object, as text; "null" if it has none.
std::string JsonField(const std::string& json, const std::string& key);
std::string ManifestField(const std::string& folder, const std::string& key);
// Expects the same digest, and the same bytes in the tables and champions.
void ExpectSameResults(const std::string& folder, const std::string& reference);

// Runs each test in a folder of its own, with real processes on loopback.
class ClusterTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static std::string Program(const std::string& path = "deme");
  // Both are pointed at the latest coordinator.
  Process& Start(const Words& arguments, Launch launch = {});
  Outcome Deme(const Words& arguments, const Launch& launch = {});
  Process& StartProgram(const Words& command, const Launch& launch = {});

  // On the folder "data" and, after the first time, on the same port. Returns once it listens.
  Process& StartCoordinator(const Words& flags = {}, const Launch& launch = {});
  // Of a `coordinator` or `run --listen` that was given `--address-file address`.
  void AwaitAddress(Process& server);
  Process& StartWorker(const std::string& name, const Words& flags = {});
  Process& StartFaultyWorker(const std::string& fault, const std::string& name);

  std::string Submit(const std::string& file, const Words& flags = {});
  v1::JobStatus Status(const std::string& job);
  bool Reaches(const std::string& job, v1::JobState state);
  bool MakesProgress(const std::string& job);
  // Empty if no such worker is listed.
  std::optional<v1::WorkerStatus> Worker(const std::string& name);
  bool HoldsWork(const std::string& worker);

  // These give the result folder of a finished job.
  std::string RunAlone(const std::string& file, const Words& flags = {});
  std::string WaitAndFetch(const std::string& job);

  // For watching the coordinator, since starting a program for each look would be slow.
  JobClient& client();

  std::filesystem::path project_folder_;
  std::string address_ = "127.0.0.1:0";
  std::string dashboard_;
  Access client_access_;

 private:
  std::string NewFolderName() { return "results-" + std::to_string(++folders_); }

  std::filesystem::path folder_;
  std::list<Process> processes_;
  std::unique_ptr<JobClient> client_;
  int folders_ = 0;
};

}  // namespace deme::testing
