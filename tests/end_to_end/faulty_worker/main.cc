// A real worker with one fault, for tests: faulty_worker FAULT HOST:PORT NAME
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <string>

#include "core/model/registry.h"
#include "worker/hello.h"
#include "worker/worker.h"

namespace deme {
namespace {

// The run at which a worker crashes or hangs.
constexpr int64_t kPoisonedReplicate = 3;

absl::StatusOr<v1::TaskResult> ExecuteBadly(const std::string& fault, const v1::Task& task,
                                            Watch& watch) {
  const v1::Block& block = task.block().block();
  const bool poisoned = block.first_replicate() <= kPoisonedReplicate &&
                        kPoisonedReplicate < block.first_replicate() + block.runs();
  if (fault == "crash" && poisoned) std::raise(SIGKILL);
  while (fault == "hang" && poisoned) pause();

  absl::StatusOr<v1::TaskResult> result = Execute(task, watch);
  if (fault == "lie" && result.ok() && result->has_stretch()) {
    result->mutable_stretch()->mutable_hashes()->front() ^= 1;
  }
  return result;
}

absl::Status Run(const std::string& fault, const std::string& address, const std::string& name) {
  WorkerOptions options = {
      .executor = [&](const v1::Task& task,
                      Watch& watch) { return ExecuteBadly(fault, task, watch); },
      .await_stop =
          [](double seconds) { return usleep(static_cast<useconds_t>(seconds * 1e6)) != 0; }};
  if (fault == "hang") options.stuck_seconds = 0.2;
  DEME_ASSIGN_OR_RETURN(options.coordinator, Address::Parse(address));
  DEME_ASSIGN_OR_RETURN(options.hello, MakeHello(name, 1));
  if (fault == "protocol") options.hello.set_protocol_version(999);
  if (fault == "arithmetic") options.hello.mutable_proofs(0)->mutable_hash()->front() ^= 1;
  if (fault == "release") options.hello.set_program_version("0.1.0");
  return RunWorker(options);
}

}  // namespace
}  // namespace deme

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const absl::Status status = deme::Run(argv[1], argv[2], argv[3]);
  std::cerr << status << std::endl;
  // A hung thread is still there, so nothing may be torn down.
  _exit(absl::IsPermissionDenied(status) ? 3 : 1);
}
