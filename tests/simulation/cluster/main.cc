// Longer runs of the cluster simulation than the tests make.

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "tests/simulation/cluster/fault_schedule.h"
#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

constexpr char kUsage[] =
    "usage: deme_simulate faults FIRST_SEED COUNT\n"
    "       deme_simulate efficiency [NAME=NUMBER]...\n"
    "The names are those of ToyJob, with item_seconds for its step; those of CoordinatorCosts;\n"
    "and workers, threads, jitter and audit_share.\n";

int RunFaults(uint64_t first_seed, uint64_t count) {
  uint64_t failed = 0;
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    if (const absl::Status status = RunFaultSchedule(seed); !status.ok()) {
      std::puts(MessageOf(status).c_str());
      ++failed;
    }
  }
  std::puts(absl::StrCat(count - failed, " passed, ", failed, " failed").c_str());
  return failed == 0 ? 0 : 1;
}

// Prints a job's work as a share of the core time that it held. False for a word that is not known.
bool PrintEfficiency(const std::vector<std::string>& words) {
  std::map<std::string, double> given = {
      {"conditions", 1},   {"replicates", 1},  {"last_step", 0},
      {"items", 0},        {"round_steps", 1}, {"granule", 1},
      {"workers", 1},      {"threads", 1},     {"jitter", 0.05},
      {"item_seconds", 1}, {"task", 0},        {"trial", 0},
      {"block_share", 0},  {"save", 0},        {"audit_share", CoordinatorOptions().audit_share}};
  for (const std::string& word : words) {
    const std::pair<std::string, std::string> both = absl::StrSplit(word, '=');
    if (!given.contains(both.first) || !absl::SimpleAtod(both.second, &given[both.first]))
      return false;
  }
  const auto whole = [&](const char* name) { return static_cast<int>(given.at(name)); };
  const ToyJob job = {.conditions = whole("conditions"),
                      .replicates = whole("replicates"),
                      .last_step = whole("last_step"),
                      .items = whole("items"),
                      .round_steps = whole("round_steps"),
                      .granule = whole("granule"),
                      .step_seconds = given["item_seconds"] * std::max(1, whole("items"))};
  SimulatedCluster cluster(
      {.options = {.audit_share = given["audit_share"]},
       .costs = {given["task"], given["block_share"], given["trial"], given["save"]},
       .jitter = given["jitter"]});
  for (int i = 0; i < whole("workers"); ++i) cluster.AddWorker({.threads = whole("threads")});
  cluster.timeline().Run(1);
  cluster.Await(cluster.Submit(ToyExperiment(job)), 1e6);
  const double work = job.step_seconds * (job.last_step + 1) * job.replicates * job.conditions;
  std::printf("%.4f\n",
              work / (given["workers"] * given["threads"]) / (cluster.timeline().now() - 1));
  return true;
}

int Main(const std::vector<std::string>& words) {
  uint64_t first = 0;
  uint64_t count = 0;
  if (words.size() == 3 && words[0] == "faults" && absl::SimpleAtoi(words[1], &first) &&
      absl::SimpleAtoi(words[2], &count)) {
    return RunFaults(first, count);
  }
  if (!words.empty() && words[0] == "efficiency" &&
      PrintEfficiency({words.begin() + 1, words.end()})) {
    return 0;
  }
  std::fputs(kUsage, stderr);
  return 2;
}

}  // namespace
}  // namespace deme::simulation

int main(int argc, char** argv) { return deme::simulation::Main({argv + 1, argv + argc}); }
