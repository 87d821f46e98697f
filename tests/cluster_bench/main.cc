// Measures whole processes, and prints "NAME VALUE" lines for scripts/bench. Arguments choose
// groups. With "sleepers" it prints a job's efficiency, and the cores that were busy meanwhile.

#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <functional>
#include <iostream>
#include <set>
#include <thread>

#include "absl/strings/substitute.h"
#include "tests/cluster_bench/bench_cluster.h"
#include "tests/cluster_bench/delay_proxy.h"

namespace deme::bench {
namespace {

using std::chrono_literals::operator""ms;

// Each is about 6 s of one core.
const std::array<std::pair<std::string, std::string>, 2> kJobs = {{
    {"runs", "{replicates: 1600, ecosystem: {}, record: {series: false}}"},
    {"population", "{evolution: {population: 256, generations: 200}}"},
}};

void Print(const std::string& name, double value) {
  std::cout << name << ' ' << value << std::endl;
}

// A busy machine only ever slows a trial down, so the best of a few is nearest the truth.
struct Fastest {
  double seconds = 1e9;
  void Add(double more) { seconds = std::min(seconds, more); }
};
constexpr int kTrials = 3;

double ChildrenCpuSeconds() {
  tms used{};
  times(&used);
  return static_cast<double>(used.tms_cutime + used.tms_cstime) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

double TwoWorkerSeconds(const std::string& experiment, std::chrono::milliseconds delay = 0ms) {
  BenchCluster cluster;
  const DelayProxy proxy(cluster.port(), std::max(delay, 10ms));
  for (int i = 0; i < 2; ++i) cluster.AddWorker(1, delay > 0ms ? proxy.port() : cluster.port());
  return cluster.Run(experiment).seconds;
}

// The third worker is a real one that is stopped for nine tenths of the time.
double SecondsWithSlowWorker(const std::string& experiment) {
  BenchCluster cluster;
  for (int i = 0; i < 2; ++i) cluster.AddWorker();
  const std::jthread throttle([slow = cluster.AddWorker().id()](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      kill(slow, SIGSTOP);
      std::this_thread::sleep_for(18ms);
      kill(slow, SIGCONT);
      std::this_thread::sleep_for(2ms);
    }
  });
  return cluster.Run(experiment).seconds;
}

void MeasureScaling() {
  for (const auto& [name, experiment] : kJobs) {
    Fastest one, twins, two, workers, slow, distant;
    double busy_cores = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      one.Add(RunSeconds(experiment, 1));
      twins.Add(RunSeconds(experiment, 1, 2));
      const double cpu_before = ChildrenCpuSeconds();
      const double seconds = RunSeconds(experiment, 2);
      two.Add(seconds);
      busy_cores = std::max(busy_cores, (ChildrenCpuSeconds() - cpu_before) / seconds);
      workers.Add(TwoWorkerSeconds(experiment));
      slow.Add(SecondsWithSlowWorker(experiment));
      if (name == "runs") distant.Add(TwoWorkerSeconds(experiment, 10ms));
    }
    Print(name + "_two_copies", 2 * one.seconds / twins.seconds);
    Print(name + "_two_threads", one.seconds / two.seconds);
    Print(name + "_busy_cores", busy_cores);
    Print(name + "_two_workers", workers.seconds / two.seconds);
    Print(name + "_slow_worker", slow.seconds / workers.seconds);
    if (name == "runs") Print("round_trip_throughput", workers.seconds / distant.seconds);
  }
}

void MeasureWholeRun() {
  // Seconds for a thousand replicates are milliseconds for one.
  Print("whole_run_ms", RunSeconds("{replicates: 1000, ecosystem: {}}", 1));
}

void MeasureCoordinatorShare() {
  const std::array<std::pair<std::string, std::string>, 2> jobs = {{
      {"runs", "{replicates: 6000, ecosystem: {}, record: {series: false}}"},
      {"population", "{evolution: {population: 4096, generations: 80}}"},
  }};
  for (const auto& [name, experiment] : jobs) {
    BenchCluster cluster;
    for (int i = 0; i < 2; ++i) cluster.AddWorker();
    const BenchCluster::Cost cost = cluster.Run(experiment);
    Print(name + "_coordinator_share", cost.coordinator_cpu / cost.worker_cpu);
  }
}

// With two workers, most of a coordinator's time goes on waking up. What each further core costs it
// shows when results of the usual shape come as fast as they can: here, all die on day 1.
void MeasureCostOfResults() {
  constexpr double kRuns = 1000 * 250;
  BenchCluster cluster;
  cluster.AddWorker();
  const BenchCluster::Cost cost = cluster.Run(
      "{replicates: 250, ecosystem: {food: 0}, record: {series: false},"
      " sweep: {ecosystem.meal_time: {from: 0.001, to: 1, step: 0.001}}}");
  Print("coordinator_seconds_per_run", cost.coordinator_cpu / kRuns);
}

void MeasureSwarm() {
  constexpr int kWorkers = 500;
  constexpr double kTasks = 100000;
  // These workers give one result for every task, which an audit would rightly object to.
  BenchCluster cluster({"--audit-share", "0"});
  testing::Process& swarm = cluster.AddSwarm(kWorkers);
  const BenchCluster::Cost cost = cluster.Run(
      "{ecosystem: {days: 1}, record: {series: false},"
      " sweep: {ecosystem.meal_time: {from: 0.00001, to: 1, step: 0.00001}}}");
  Print("swarm_dropped",
        swarm.HasExited() ? kWorkers : kWorkers - cluster.Workers().workers_size());
  Print("swarm_tasks_per_second", kTasks / cost.seconds);
  Print("swarm_seconds_per_task", cost.coordinator_cpu / kTasks);
}

// Words: workers, the threads of each, the seconds of one item, the job's items in all, and its
// experiment.
void PrintEfficiencyOfSleepers(const std::vector<std::string>& words) {
  Require(words.size() == 5, "sleepers WORKERS THREADS SECONDS ITEMS EXPERIMENT");
  const int workers = std::stoi(words[0]);
  const int threads = std::stoi(words[1]);
  const double seconds = std::stod(words[2]);
  // Their results are made up, which an audit would rightly object to.
  BenchCluster cluster({"--audit-share", "0"});
  cluster.AddSleepers(workers, threads, seconds);
  const BenchCluster::Cost cost = cluster.Run(words[4]);
  std::cout << seconds * std::stod(words[3]) / (workers * threads) / cost.seconds << ' '
            << (cost.coordinator_cpu + cost.worker_cpu) / cost.seconds << std::endl;
}

void MeasureMemory() {
  BenchCluster cluster;
  const testing::Process& worker = cluster.AddWorker(2);
  cluster.Run(
      "{replicates: 1000000, ecosystem: {days: 1, food: 10, population: {seeker: 5, raider: 5}}}");
  cluster.FetchLastJob();
  Print("coordinator_megabytes", PeakMegabytes(cluster.coordinator()));
  cluster.Run("{replicates: 4, evolution: {generations: 20}}");
  Print("worker_megabytes", PeakMegabytes(worker));
}

void MeasureWalkerTrial() {
  constexpr double kTrialsOfRun = 128 + 2 * 126;
  BenchCluster cluster;
  cluster.AddWorker();
  const BenchCluster::Cost cost =
      cluster.Run("{evolution: {task: Walker-v0, population: 128, generations: 2}}");
  Print("walker_trial_seconds", cost.worker_cpu / kTrialsOfRun);
}

void MeasureTaskMemory() {
  BenchCluster cluster;
  const testing::Process& worker = cluster.AddWorker(2);
  cluster.Run(
      "{replicates: 2, evolution: {width: 10, height: 10, population: 16, generations: 3},"
      " sweep: {evolution.task: [Walker-v0, Catcher-v0]}}");
  Print("task_worker_megabytes", PeakMegabytes(worker));
}

// From the rise of a worker's peak, in worlds of the default density.
void MeasureWorldMemory() {
  BenchCluster cluster;
  const testing::Process& worker = cluster.AddWorker();
  const auto megabytes_after = [&](int side) {
    const int food = side * side / 100;
    cluster.Run(
        absl::Substitute("{record: {series: false}, ecosystem: {days: 2, world_size: $0, food: $1,"
                         " population: {seeker: $2, raider: $2, swift: $2, titan: $2}}}",
                         side, food, food / 4));
    return PeakMegabytes(worker);
  };
  const double empty = megabytes_after(100);
  Print("bytes_per_creature_at_100k", (megabytes_after(3162) - empty) * 10);
  Print("bytes_per_creature_at_400k", (megabytes_after(6324) - empty) * 2.5);
}

}  // namespace
}  // namespace deme::bench

int main(int argc, char** argv) {
  namespace bench = deme::bench;
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / ("deme-bench-" + std::to_string(getpid()));
  bench::Require(fs::create_directory(folder), "making a scratch folder");
  fs::current_path(folder);

  if (argc > 1 && std::string(argv[1]) == "sleepers") {
    bench::PrintEfficiencyOfSleepers({argv + 2, argv + argc});
    argc = 2;
  }
  const std::set<std::string> chosen(argv + 1, argv + argc);
  const std::array<std::pair<const char*, void (*)()>, 9> groups = {{
      {"whole", bench::MeasureWholeRun},
      {"scaling", bench::MeasureScaling},
      {"share", bench::MeasureCoordinatorShare},
      {"results", bench::MeasureCostOfResults},
      {"swarm", bench::MeasureSwarm},
      {"memory", bench::MeasureMemory},
      {"walker", bench::MeasureWalkerTrial},
      {"tasks", bench::MeasureTaskMemory},
      {"world", bench::MeasureWorldMemory},
  }};
  for (const auto& [name, measure] : groups) {
    if (chosen.empty() || chosen.contains(name)) measure();
  }
  fs::remove_all(folder);
}
