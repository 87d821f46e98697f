#include "cli/terminal/stop_signal.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace deme::cli {
namespace {

// Becomes readable at the first signal, and stays so.
std::atomic<int> stop_event = -1;
std::atomic<int64_t> first_signal_ms = 0;

void OnSignal(int number) {
  const int saved_errno = errno;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const int64_t now_ms = time.tv_sec * 1000 + time.tv_nsec / 1000000;
  int64_t first_ms = 0;
  if (first_signal_ms.compare_exchange_strong(first_ms, now_ms)) {
    eventfd_write(stop_event, 1);
  } else if (number == SIGINT && now_ms - first_ms > 1000) {
    // Not sooner, since wrappers such as `timeout` deliver one signal twice.
    _exit(128 + SIGINT);
  }
  errno = saved_errno;
}

}  // namespace

void CatchStopSignals() {
  if (stop_event >= 0) return;
  stop_event = eventfd(0, EFD_CLOEXEC);
  struct sigaction action{};
  action.sa_handler = OnSignal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A closed terminal, unless `nohup` has seen to that.
  if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool AwaitStopSignal(double seconds) {
  pollfd event = {.fd = stop_event, .events = POLLIN};
  poll(&event, 1, static_cast<int>(seconds * 1000));
  return first_signal_ms != 0;
}

void AwaitStopSignal() {
  while (!AwaitStopSignal(3600)) {
  }
}

}  // namespace deme::cli
