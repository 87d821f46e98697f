#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/client/job_client.h"
#include "tests/end_to_end/process.h"

namespace deme::bench {

inline const std::string kDeme = DEME_BUILD_FOLDER "/deme";

// Ends the benchmark, since no later figure could be trusted.
void Require(bool condition, const std::string& what);

// Wall-clock seconds of a whole `deme run`, from its start to its finished folder; or of
// several `copies` at once.
double RunSeconds(const std::string& experiment, int threads, int copies = 1);

// The most memory that the process has had resident, in megabytes.
double PeakMegabytes(const testing::Process& process);

// A coordinator and its workers, as real processes on loopback.
class BenchCluster {
 public:
  struct Cost {
    double seconds = 0;
    double coordinator_cpu = 0;
    double worker_cpu = 0;
  };

  explicit BenchCluster(const testing::Words& flags = {});
  ~BenchCluster();

  // Each returns once the workers have joined. Without a `port`, a worker dials the coordinator's.
  testing::Process& AddWorker(int threads = 1, std::optional<int> port = {});
  testing::Process& AddSwarm(int workers);
  void AddSleepers(int workers, int threads, double trial_seconds);

  // From the submit until the job is done.
  Cost Run(const std::string& experiment);
  void FetchLastJob();

  int port() const { return address_.port; }
  testing::Process& coordinator() { return *coordinator_; }
  v1::WorkerList Workers() { return client_->Workers({}).value(); }

 private:
  testing::Process& Join(const testing::Words& command, int workers);
  Cost CostSoFar() const;

  std::optional<testing::Process> coordinator_;
  Address address_;
  std::unique_ptr<JobClient> client_;
  std::list<testing::Process> workers_;
  int64_t last_job_ = 0;
};

}  // namespace deme::bench
