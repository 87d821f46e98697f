#include "tests/cluster_bench/bench_cluster.h"

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <list>

#include "core/experiment/reader.h"
#include "core/model/job_state.h"

namespace deme::bench {
namespace {

using testing::Process;
using testing::Words;

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string TextAfter(const std::string& file, const std::string& label) {
  const std::string text = testing::ReadFile(file);
  const size_t start = text.find(label);
  if (start == std::string::npos) return "";
  return text.substr(start + label.size(), text.find('\n', start) - start - label.size());
}

}  // namespace

void Require(bool condition, const std::string& what) {
  if (condition) return;
  std::cerr << "benchmark failed: " << what << '\n';
  std::_Exit(1);
}

double RunSeconds(const std::string& experiment, int threads, int copies) {
  std::ofstream("experiment.yaml") << experiment;
  const double start = Now();
  std::list<Process> runs;
  for (int copy = 0; copy < copies; ++copy) {
    runs.emplace_back(Words{kDeme, "run", "experiment.yaml", "--out", absl::StrCat("out/", copy),
                            "--threads", std::to_string(threads)});
  }
  for (Process& run : runs) Require(run.Wait() == 0, "deme run");
  const double seconds = Now() - start;
  std::filesystem::remove_all("out");
  return seconds;
}

double PeakMegabytes(const Process& process) {
  return std::stod(TextAfter(absl::StrCat("/proc/", process.id(), "/status"), "VmHWM:")) * 1024 /
         1e6;
}

BenchCluster::BenchCluster(const Words& flags) {
  Words command = {kDeme,         "coordinator", "--data",      "data",           "--listen",
                   "127.0.0.1:0", "--http",      "127.0.0.1:0", "--address-file", "address"};
  command.insert(command.end(), flags.begin(), flags.end());
  coordinator_.emplace(command);
  Require(testing::Eventually([] { return std::filesystem::exists("address"); }),
          "deme coordinator");
  const std::string quoted = TextAfter("address", "DEME_COORDINATOR=");
  address_ = Address::Parse(quoted.substr(1, quoted.size() - 2)).value();
  client_ = JobClient::Create({.coordinator = address_, .patience_seconds = 10});
}

BenchCluster::~BenchCluster() {
  workers_.clear();
  coordinator_.reset();
  for (const char* path : {"data", "address", "out"}) std::filesystem::remove_all(path);
}

Process& BenchCluster::Join(const Words& command, int workers) {
  const int expected = Workers().workers_size() + workers;
  Process& process = workers_.emplace_back(command);
  Require(testing::Eventually([&] { return Workers().workers_size() == expected; }), "joining");
  return process;
}

Process& BenchCluster::AddWorker(int threads, std::optional<int> port) {
  return Join({kDeme, "worker", "--threads", std::to_string(threads), "--coordinator",
               absl::StrCat("127.0.0.1:", port.value_or(address_.port))},
              1);
}

Process& BenchCluster::AddSwarm(int workers) {
  return Join({DEME_BUILD_FOLDER "/tests/end_to_end/worker_swarm", address_.Text(),
               std::to_string(workers)},
              workers);
}

void BenchCluster::AddSleepers(int workers, int threads, double trial_seconds) {
  const Words command = {DEME_BUILD_FOLDER "/tests/cluster_bench/sleeping_worker", address_.Text(),
                         absl::StrCat(threads), absl::StrCat(trial_seconds)};
  for (int i = 0; i < workers; ++i) workers_.emplace_back(command);
  Require(testing::Eventually([&] { return Workers().workers_size() == workers; }), "joining");
}

BenchCluster::Cost BenchCluster::CostSoFar() const {
  Cost cost{.seconds = Now(), .coordinator_cpu = coordinator_->CpuSeconds()};
  for (const Process& worker : workers_) cost.worker_cpu += worker.CpuSeconds();
  return cost;
}

BenchCluster::Cost BenchCluster::Run(const std::string& experiment) {
  v1::SubmitJobRequest request;
  *request.mutable_experiment() = ReadExperiment(experiment).value().experiment();
  const Cost before = CostSoFar();
  v1::JobStatus status = client_->Submit(request).value();
  last_job_ = status.id();
  while (IsActive(status.state())) status = client_->Status(last_job_, 5).value();
  const Cost after = CostSoFar();
  Require(status.state() == v1::JOB_STATE_DONE, status.reason());
  return {after.seconds - before.seconds, after.coordinator_cpu - before.coordinator_cpu,
          after.worker_cpu - before.worker_cpu};
}

void BenchCluster::FetchLastJob() {
  Process fetch({kDeme, "fetch", std::to_string(last_job_), "--out", "out", "--coordinator",
                 address_.Text()});
  Require(fetch.Wait() == 0, "deme fetch");
}

}  // namespace deme::bench
