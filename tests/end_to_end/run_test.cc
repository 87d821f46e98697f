// `deme run`, and the same results by every route.
#include <csignal>
#include <fstream>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

namespace fs = std::filesystem;

class BothModels : public ClusterTest, public ::testing::WithParamInterface<const char*> {
 protected:
  static std::string length() {
    return GetParam() == std::string(kEcosystem) ? "days" : "generations";
  }
  static Words Larger() {
    const std::string model = fs::path(GetParam()).stem();
    return {"--set", "replicates=13", "--set", model + "." + length() + "=27"};
  }
};

INSTANTIATE_TEST_SUITE_P(, BothModels, ::testing::Values(kEcosystem, kEvolution),
                         [](const auto& test) { return fs::path(test.param).stem().string(); });

TEST_P(BothModels, OneThreadTwoThreadsAndThreeWorkersGiveTheSameBytes) {
  const std::string reference = RunAlone(GetParam());
  ExpectSameResults(RunAlone(GetParam(), {"--threads", "2"}), reference);
  StartCoordinator();
  for (const char* name : {"a", "b", "c"}) StartWorker(name);
  ASSERT_TRUE(Eventually([&] { return Worker("a") && Worker("b") && Worker("c"); }));
  ExpectSameResults(WaitAndFetch(Submit(GetParam())), reference);
  EXPECT_NE(ManifestField(RunAlone(GetParam(), {"--set", "seed=2"}), "digest"),
            ManifestField(reference, "digest"));
}

TEST_P(BothModels, ExtendingAndResumingEqualAFreshRun) {
  const std::string reference = RunAlone(GetParam(), Larger());
  StartCoordinator();
  StartWorker("a");
  const std::string job = Submit(GetParam());
  const std::string fetched = WaitAndFetch(job);
  EXPECT_EQ(Deme({"extend", job, "--replicates", "13", "--" + length(), "27"}).status, 0);
  ExpectSameResults(WaitAndFetch(job), reference);

  for (const std::string& folder : {fetched, RunAlone(GetParam())}) {
    EXPECT_EQ(Deme(Words{"run", GetParam(), "--out", folder, "--resume"} + Larger()).status, 0);
    ExpectSameResults(folder, reference);
  }
}

using OneProcess = ClusterTest;

TEST_F(OneProcess, BadInputCreatesNothing) {
  std::ofstream("wrong.yaml") << "ecosystem:\n  dayz: 3\n";
  const Outcome wrong = Deme({"run", "wrong.yaml", "--out", "new/out"});
  EXPECT_EQ(wrong.status, 2);
  EXPECT_HAS(wrong.errors, "wrong.yaml:2");
  StartCoordinator();
  for (const Words& flags : {Words{"--threads", "0"},
                             {"--thread", "1"},
                             {"--threads", "many"},
                             {"--listen", "7420"},
                             {"--listen", address_}}) {
    EXPECT_EQ(Deme(Words{"run", kEcosystem, "--out", "new/out"} + flags).status, 2) << flags[0];
  }
  EXPECT_EQ(Deme({"fetch", "99", "--out", "new/out"}).status, 2);
  EXPECT_FALSE(fs::exists("new"));
}

TEST_F(OneProcess, NeverOverwritesAFolder) {
  const std::string folder = RunAlone(kEcosystem);
  const std::string manifest = ReadFile(folder + "/manifest.json");
  EXPECT_EQ(Deme({"run", kEcosystem, "--out", folder}).status, 2);
  EXPECT_EQ(Deme({"fetch", "1", "--out", folder}).status, 2);
  const Outcome other =
      Deme({"run", kEcosystem, "--out", folder, "--resume", "--set", "ecosystem.meal_time=3"});
  EXPECT_EQ(other.status, 2);
  EXPECT_HAS(other.errors, "ecosystem.meal_time");
  fs::resize_file(folder + "/checkpoint.db", 0);
  EXPECT_EQ(Deme({"run", kEvolution, "--out", folder, "--resume"}).status, 2);
  EXPECT_EQ(ReadFile(folder + "/manifest.json"), manifest);

  fs::create_directory("thesis");
  std::ofstream("thesis/runs.csv") << "mine";
  EXPECT_EQ(Deme({"run", kEcosystem, "--out", "thesis", "--resume"}).status, 2);
  EXPECT_EQ(ReadFile("thesis/runs.csv"), "mine");
}

TEST_F(OneProcess, ResumesAfterInterruptTerminationAndKill) {
  const Words command = {"run", kLonger, "--out", "out", "--threads", "1", "--resume"};
  for (const int signal : {SIGINT, SIGKILL, SIGTERM}) {
    Process& run = Start(command + Words{"--listen", "127.0.0.1:0", "--address-file", "address"});
    AwaitAddress(run);
    ASSERT_TRUE(Eventually([&] { return client().Status(1, 0).ok(); }));
    ASSERT_TRUE(MakesProgress("1"));
    run.Signal(signal);
    EXPECT_EQ(run.Wait(), signal == SIGKILL ? 128 + SIGKILL : 1);
    EXPECT_EQ(ManifestField("out", "status"), signal == SIGKILL ? "running" : "cancelled");
    EXPECT_EQ(ManifestField("out", "digest"), "null");
    EXPECT_HAS(ReadFile("out/runs.csv"), "done");
  }
  EXPECT_EQ(Deme(command).status, 0);
  ExpectSameResults("out", RunAlone(kLonger));
}

TEST_F(OneProcess, ResumesAfterAFullDisk) {
  const Words command = {"run", kEcosystem, "--out", "out", "--set", "replicates=300", "--resume"};
  const Outcome full = Deme(command, {.max_file_bytes = kLittleRoom});
  EXPECT_EQ(full.status, 1);
  EXPECT_HAS(full.errors, "checkpoint.db");
  EXPECT_HAS(full.errors, "--resume");
  EXPECT_EQ(Deme(command).status, 0);
  ExpectSameResults("out", RunAlone(kEcosystem, {"--set", "replicates=300"}));
}

TEST_F(OneProcess, WorkersJoinItAndLeaveWithIt) {
  Process& run = Start({"run", kEvolution, "--out", "out", "--threads", "0", "--listen",
                        "127.0.0.1:0", "--address-file", "address", "--json"});
  AwaitAddress(run);
  EXPECT_TRUE(run.Says("waiting for workers"));
  EXPECT_EQ(Deme({"submit", kEcosystem}).status, 2);
  Process& worker = StartWorker("guest", {"--exit-with-run"});
  EXPECT_EQ(run.Wait(), 0);
  EXPECT_EQ(worker.Wait(), 0);
  EXPECT_EQ(JsonField(run.out(), "digest"), ManifestField("out", "digest"));
  ExpectSameResults("out", RunAlone(kEvolution));
}

TEST_F(ClusterTest, StatesFarOverGrpcsLimitTravelBothWays) {
  std::ofstream("large.yaml") << "replicates: 3\nevolution: {population: 2000, hidden_units: 64, "
                                 "generations: 1, settle_time: 0, trial_time: 0.1}\n";
  StartCoordinator();
  StartWorker("a");
  const std::string job = Submit("large.yaml");
  ASSERT_TRUE(Reaches(job, v1::JOB_STATE_DONE));
  EXPECT_EQ(Deme({"extend", job, "--generations", "2"}).status, 0);
  const std::string folder = WaitAndFetch(job);
  EXPECT_GT(fs::file_size(folder + "/checkpoint.db"), 3 * (8 << 20));
  ExpectSameResults(folder, RunAlone("large.yaml", {"--set", "evolution.generations=2"}));
}

TEST_F(ClusterTest, EveryCommandHasHelpCompletionAManPageAndDocs) {
  const std::string help = Deme({"--help"}).out;
  const std::string man = Deme({"man"}).out;
  const std::string docs = ReadFile(project_folder_ / "docs/commands.md");
  std::ofstream("deme.bash") << Deme({"completion", "bash"}).out;
  const auto complete = [&](const std::string& words, int last) {
    Process& shell = StartProgram({"bash", "-c",
                                   "source deme.bash; COMP_WORDS=(" + words + "); COMP_CWORD=" +
                                       std::to_string(last) + "; _deme; echo \"${COMPREPLY[@]}\""});
    EXPECT_EQ(shell.Wait(), 0);
    return shell.out();
  };
  EXPECT_EQ(complete("deme run x --res", 3), "--resume\n");

  std::istringstream names(complete("deme ''", 1));
  std::string name;
  while (names >> name && !name.starts_with('-')) {
    EXPECT_HAS(help, "\n  " + name + " ");
    EXPECT_HAS(man, "deme " + name);
    EXPECT_HAS(Deme({name, "--help"}).out, "Examples\n  ");
    EXPECT_NE(docs.find("`deme " + name), std::string::npos) << name;
    std::istringstream flags(complete("deme " + name + " --", 2));
    for (std::string flag; flags >> flag;) EXPECT_NE(docs.find(flag), std::string::npos) << flag;
  }
  EXPECT_EQ(name, "--help");
}

}  // namespace
}  // namespace deme::testing
