#include "core/folder/folder.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/experiment/formats/encoding.h"
#include "core/folder/manifest.h"
#include "core/folder/verification.h"
#include "core/models/creatures/files/creature_file.h"
#include "tests/results/stored_job.h"

namespace deme {
namespace {

namespace fs = std::filesystem;
using results::StoredJob;

constexpr char kPage[] = "<html>@ANSWERS@</html>";

constexpr char kEcosystem[] = R"(
replicates: 9
ecosystem: {days: 6, food: 30}
sweep: {ecosystem.meal_time: [1, 2]}
)";

constexpr char kEvolution[] = R"(
replicates: 3
evolution: {algorithm: map_elites, population: 8, generations: 3, width: 3, height: 3,
            settle_time: 0.1, trial_time: 0.5}
)";

v1::Job JobOf(const StoredJob& stored, v1::JobState state = v1::JOB_STATE_DONE) {
  v1::Job job;
  job.mutable_status()->set_id(1);
  job.mutable_status()->set_state(state);
  *job.mutable_experiment() = stored.design().experiment();
  return job;
}

class Folder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "deme-folder-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { fs::remove_all(folder_); }

  // Makes the checkpoint anew, and writes the rest from it.
  void Write(StoredJob& stored, v1::JobState state = v1::JOB_STATE_DONE) {
    fs::remove(folder_ / kCheckpointName);
    const std::unique_ptr<Store> store = Store::Open(folder_ / kCheckpointName).value();
    const v1::Job job = JobOf(stored, state);
    ASSERT_EQ(store->PutJob(job), absl::OkStatus());
    for (const v1::Stretch& stretch : stored.stretches()) {
      ASSERT_EQ(store->PutStretch(1, stretch), absl::OkStatus());
    }
    ASSERT_EQ(store->Commit(), absl::OkStatus());
    ASSERT_EQ(WriteResults(folder_, job, *store->Results(1), kPage).status(), absl::OkStatus());
  }

  std::string Text(const fs::path& path) const {
    std::stringstream text;
    text << std::ifstream(folder_ / path).rdbuf();
    return text.str();
  }

  void Put(const fs::path& path, const std::string& text) const {
    std::ofstream(folder_ / path) << text;
  }

  void Edit(const fs::path& path, const std::string& from, const std::string& to) const {
    ASSERT_TRUE(absl::StrContains(Text(path), from));
    Put(path, absl::StrReplaceAll(Text(path), {{from, to}}));
  }

  std::map<fs::path, std::string> Files() const {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
      files[entry.path()] = entry.is_directory() ? "" : Text(entry.path());
    }
    return files;
  }

  std::string Differences(const VerifyOptions& options = {.threads = 3}) const {
    return absl::StrJoin(Verify(folder_, options).value().differences, "; ");
  }

  fs::path folder_;
};

TEST_F(Folder, HoldsTablesCreaturesAndAManifestThatReadsBack) {
  StoredJob job(kEvolution, 1);
  Write(job);
  for (const results::Table& table : results::TablesOf(job.design())) {
    EXPECT_EQ(Text(table.name + ".csv"), job.Csv(table.name));
  }
  for (const results::TextRow& run : job.Rows("runs")) {
    const std::string text = input::ReadBytes(folder_ / run.at("champion")).value();
    EXPECT_EQ(ReadCreature(text, "champion").value().fitness(), std::stof(run.at("best_fitness")));
  }
  for (const results::TextRow& elite : job.Rows("archive")) {
    EXPECT_TRUE(fs::exists(folder_ / elite.at("creature")));
  }

  EXPECT_TRUE(absl::StrContains(Text(kReportName), "<html>{\"server\":"));

  const Manifest manifest = Manifest::Read(folder_).value();
  EXPECT_EQ(manifest.status, "done");
  EXPECT_EQ(manifest.digest, job.Summarise().digest);
  EXPECT_EQ(manifest.design.experiment().DebugString(), job.design().experiment().DebugString());
}

TEST_F(Folder, LosesStaleFilesButNotTheUsers) {
  StoredJob larger(kEvolution);
  Write(larger);
  Put("notes.csv", "mine");
  Put("champions/favourite.json", "mine");
  fs::create_directory(folder_ / ".staging");
  Put(".staging/runs.csv", "left by a crash");

  StoredJob smaller(
      absl::StrReplaceAll(kEvolution, {{"replicates: 3", "record: {series: false}"}}));
  Write(smaller);
  EXPECT_FALSE(fs::exists(folder_ / "series.csv"));
  EXPECT_FALSE(fs::exists(folder_ / "champions/c0-r2-best.json"));
  EXPECT_FALSE(fs::exists(folder_ / ".staging"));
  EXPECT_EQ(Text("notes.csv") + Text("champions/favourite.json"), "minemine");
  EXPECT_EQ(Differences(), "");
}

TEST_F(Folder, NeverClaimsMoreThanItHolds) {
  StoredJob job(kEcosystem);
  Write(job);
  ASSERT_EQ(MarkRunning(folder_, job.design().experiment()), absl::OkStatus());
  EXPECT_EQ(Manifest::Read(folder_)->status, "running");
  EXPECT_EQ(Manifest::Read(folder_)->digest, "");
  EXPECT_TRUE(absl::IsFailedPrecondition(Verify(folder_, {}).status()));

  job.Interrupt(2, 3);
  job.Interrupt(5, 2, "crashed");
  EXPECT_TRUE(absl::IsDataLoss(WriteResults(folder_, JobOf(job), job, kPage).status()));
  Write(job, v1::JOB_STATE_CANCELLED);
  EXPECT_TRUE(absl::StrContains(Text(kManifestName), "\"partial\": true"));
  EXPECT_EQ(Manifest::Read(folder_)->digest, "");
  EXPECT_EQ(Differences(), "");
  EXPECT_EQ(Differences({.sample = 4}), "");
}

TEST_F(Folder, IsUnchangedByAWriteThatRunsOutOfRoom) {
  StoredJob job(kEvolution);
  Write(job);
  const auto before = Files();
  const StoredJob other(kEcosystem);

  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tight{.rlim_cur = 5000, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  const absl::Status status = WriteResults(folder_, JobOf(other), other, kPage).status();
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(
      absl::StrContains(status.message(), "cannot write " + (folder_ / "series.csv").string()))
      << status;
  EXPECT_TRUE(Files() == before);
}

TEST_F(Folder, VerifiesAfterAMoveWithoutWriting) {
  for (const char* experiment : {kEcosystem, kEvolution}) {
    StoredJob job(experiment, 2);
    Write(job);
    const fs::path moved = folder_.string() + " #moved?";
    fs::rename(std::exchange(folder_, moved), moved);
    const auto before = Files();
    const Verification all = Verify(folder_, {.threads = 2}).value();
    EXPECT_EQ(all.differences, std::vector<std::string>());
    EXPECT_EQ(all.runs_computed, job.design().TotalRuns());
    EXPECT_EQ(Verify(folder_, {.sample = 2})->runs_computed, 2);
    EXPECT_EQ(Verify(folder_, {.sample = 1000})->runs_computed, all.runs);
    EXPECT_TRUE(Files() == before);
  }
}

TEST_F(Folder, VerifyNoticesEditedFiles) {
  StoredJob job(kEvolution);
  Write(job);
  Edit("runs.csv", "0,1,done", "0,1,gone");
  Put("summary.csv", Text("summary.csv") + "\n");
  Put("champions/c0-r9-best.json", Text("champions/c0-r0-best.json"));
  fs::remove(folder_ / "champions/c0-r0-best.json");
  const std::string expected =
      "champions/c0-r0-best.json is missing; runs.csv differs at line 3; summary.csv differs at "
      "line 6; champions/c0-r9-best.json is not a result of this job";
  EXPECT_EQ(Differences(), expected);
  EXPECT_EQ(Differences({.sample = 1}), expected);
}

TEST_F(Folder, VerifyNoticesAnEditedManifest) {
  StoredJob job(kEcosystem);
  Write(job);
  Edit(kManifestName, job.Summarise().digest, std::string(64, '0'));
  EXPECT_TRUE(Differences().starts_with("the digest is " + job.Summarise().digest));
  Edit(kManifestName, "\"food\": 30", "\"food\": 31");
  EXPECT_TRUE(absl::StrContains(Differences(), "ecosystem.food"));

  Edit(kManifestName, "\"format_version\": 1", "\"format_version\": 2");
  EXPECT_TRUE(absl::StrContains(Verify(folder_, {}).status().message(), "format_version is 2"));
  for (const std::string& text : {std::string("{"), std::string("[]"), std::string(100000, '[')}) {
    Put(kManifestName, text);
    EXPECT_TRUE(absl::IsFailedPrecondition(Verify(folder_, {}).status()));
  }
  EXPECT_TRUE(absl::IsNotFound(Verify(folder_ / "champions", {}).status()));
}

TEST_F(Folder, VerifyNoticesWrongResultsInAConsistentFolder) {
  StoredJob job(kEcosystem);
  job.stretches()[11].mutable_hashes()->front() ^= 1;
  Write(job);
  EXPECT_EQ(Differences(), "condition 1, replicate 2 has another hash");
  // A sample of half the runs finds it about half the time.
  int found = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    if (!Differences({.sample = 9, .sample_seed = seed}).empty()) ++found;
  }
  EXPECT_NEAR(found, 10, 7);

  StoredJob miscounted(kEcosystem);
  miscounted.stretches()[0].mutable_ecosystem()->mutable_series()->set_born(5, 0);
  Write(miscounted);
  EXPECT_EQ(Differences(), "condition 0, replicate 0 has other values in checkpoint.db");
}

}  // namespace
}  // namespace deme
