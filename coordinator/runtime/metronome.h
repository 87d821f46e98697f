#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace deme {

// Calls `beat` on a thread of its own, with a pause of `interval` before each call, until it goes.
class Metronome {
 public:
  Metronome(std::chrono::milliseconds interval, std::function<void()> beat)
      : thread_([interval, beat = std::move(beat)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any sleeper;
          std::unique_lock lock(mutex);
          while (!sleeper.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
            beat();
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace deme
