// `fetch` and `backup`, and what they leave when they are stopped.
#include <csignal>
#include <filesystem>
#include <fstream>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

namespace fs = std::filesystem;

class Copies : public ClusterTest {
 protected:
  // Whether there is anything of this name, at any depth.
  static bool Holds(const std::string& folder, const std::string& name) {
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
         at.increment(error)) {
      if (at->path().filename() == name) return true;
    }
    return false;
  }

  // Its tables take far longer to write than it takes to compute.
  std::string FinishJobWithLongTables() {
    std::ofstream("long.yaml") << "ecosystem: {days: 100000, food: 0, population: {seeker: 1}}";
    StartWorker("one");
    std::string job = Submit("long.yaml");
    EXPECT_TRUE(Reaches(job, v1::JOB_STATE_DONE));
    return job;
  }

  Process& FreezeFetchInItsTables(const std::string& job, const std::string& out) {
    Process& fetch = Start({"fetch", job, "--out", out});
    EXPECT_TRUE(Eventually([] { return Holds("place", ".staging"); }));
    fetch.Signal(SIGSTOP);
    return fetch;
  }
};

TEST_F(Copies, StopAtOnceWhileTheCoordinatorIsSilent) {
  StartCoordinator().Signal(SIGSTOP);
  for (const Words& command : {Words{"fetch", "1"}, Words{"backup"}}) {
    Process& copy = Start(command + Words{"--out", "place/deep/out", "--patience", "1h"});
    ASSERT_TRUE(Eventually([] { return Holds("place", "lock"); }));
    copy.Signal(SIGINT);
    EXPECT_EQ(copy.Wait(), 1);
    EXPECT_HAS(copy.errors(), "nothing was written");
    EXPECT_FALSE(fs::exists("place"));
  }
}

TEST_F(Copies, StopAtOnceWhileTablesAreWritten) {
  StartCoordinator();
  Process& fetch = FreezeFetchInItsTables(FinishJobWithLongTables(), "place/out");
  fetch.Signal(SIGINT);
  fetch.Signal(SIGCONT);
  EXPECT_EQ(fetch.Wait(), 1);
  EXPECT_FALSE(fs::exists("place"));
}

TEST_F(Copies, ClearAwayTheDraftsOfKilledFetchesOnly) {
  StartCoordinator();
  const std::string job = FinishJobWithLongTables();
  const std::string small = Submit(kEcosystem);
  fs::create_directories("place/empty");
  for (const std::string out : {"place/new", "place/empty"}) {
    Process& fetch = FreezeFetchInItsTables(job, out);
    EXPECT_EQ(Deme({"fetch", small, "--out", out + "-beside"}).status, 0);
    EXPECT_TRUE(Holds("place", "lock"));
    fetch.Signal(SIGKILL);
    fetch.Wait();
    EXPECT_EQ(Deme({"fetch", small, "--out", out}).status, 0);
    EXPECT_FALSE(Holds("place", "contents"));
  }
}

TEST_F(Copies, ABackupOfARunningJobGoesOnToTheSameResults) {
  Process& first = StartCoordinator();
  Process& worker = StartWorker("one");
  const std::string job = Submit(kLonger, {"--request-id", "once"});
  ASSERT_TRUE(MakesProgress(job));
  const Outcome backup = Deme({"backup", "--out", "backup"});
  ASSERT_EQ(backup.status, 0) << backup.errors;
  EXPECT_HAS(backup.errors, "1 job");
  EXPECT_EQ(Deme({"backup", "--out", "backup"}).status, 2);
  for (Process* process : {&first, &worker}) {
    process->Signal(SIGKILL);
    process->Wait();
  }

  fs::remove_all("data");
  fs::rename("backup", "data");
  StartCoordinator();
  EXPECT_EQ(Submit(kLonger, {"--request-id", "once"}), job);
  StartWorker("two");
  ExpectSameResults(WaitAndFetch(job), RunAlone(kLonger));
}

}  // namespace
}  // namespace deme::testing
