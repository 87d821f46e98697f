// Longer runs of the cluster simulation than the tests make.

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "tests/simulation/cluster/fault_schedule.h"
#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

constexpr char kUsage[] =
    "usage: deme_simulate faults FIRST_SEED COUNT\n"
    "       deme_simulate scaling RUN_S TRIAL_S TASK_S BLOCK_SHARE PIECE_SHARE\n";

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

// The job's work as a share of the core time that it held.
double Efficiency(const ToyJob& job, int cores, CoordinatorCosts costs) {
  // An island travels as one state, like a block, so the coordinator breeds nothing for it.
  if (job.round_steps > 1) costs.piece_share = costs.block_share;
  constexpr int kThreadsPerWorker = 16;
  SimulatedCluster cluster({.costs = costs});
  for (int i = 0; i < cores / kThreadsPerWorker; ++i)
    cluster.AddWorker({.threads = kThreadsPerWorker});
  cluster.timeline().Run(1);
  cluster.Await(cluster.Submit(ToyExperiment(job)));
  const double work = job.step_seconds * (job.last_step + 1) * job.replicates * job.conditions;
  return work / cores / (cluster.timeline().now() - 1);
}

int ProjectScaling(double run_seconds, double trial_seconds, const CoordinatorCosts& costs) {
  const std::vector<std::pair<const char*, ToyJob>> jobs = {
      {"ecosystem, 121 conditions x 50,000 runs",
       {.conditions = 121, .replicates = 50000, .last_step = 0, .step_seconds = run_seconds}},
      {"evolution, 4,096 runs of 64 x 1,000",
       {.replicates = 4096, .last_step = 1000, .items = 64, .step_seconds = 62 * trial_seconds}},
      {"evolution, one run of 4,096 x 200",
       {.last_step = 200, .items = 4096, .step_seconds = 4094 * trial_seconds}},
      {"evolution, one run of 1,024 islands of 64 x 2,000, interval 100",
       {.last_step = 1999,
        .items = 1024,
        .round_steps = 100,
        .step_seconds = 1024 * 62 * trial_seconds}}};
  std::printf("%-66s %6d %6d %6d\n", "Simulated efficiency by cores", 64, 256, 1024);
  for (const auto& [name, job] : jobs) {
    std::printf("%-66s", name);
    for (const int cores : {64, 256, 1024})
      std::printf(" %5.1f%%", 100 * Efficiency(job, cores, costs));
    std::puts("");
  }
  return 0;
}

int Main(const std::vector<std::string>& words) {
  std::vector<double> numbers;
  for (size_t i = 1; i < words.size(); ++i) {
    if (double number = 0; absl::SimpleAtod(words[i], &number) && number >= 0)
      numbers.push_back(number);
  }
  const auto is = [&](const char* command, size_t count) {
    return words.size() == count + 1 && numbers.size() == count && words[0] == command;
  };
  if (is("faults", 2)) {
    return RunFaults(static_cast<uint64_t>(numbers[0]), static_cast<uint64_t>(numbers[1]));
  }
  if (is("scaling", 5)) {
    return ProjectScaling(numbers[0], numbers[1], {numbers[2], numbers[3], numbers[4]});
  }
  std::fputs(kUsage, stderr);
  return 2;
}

}  // namespace
}  // namespace deme::simulation

int main(int argc, char** argv) { return deme::simulation::Main({argv + 1, argv + argc}); }
