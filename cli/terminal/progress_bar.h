#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace deme::cli {

// Progress with rate and time left, on standard error. Only a terminal gets a bar; anything else
// gets a line every half minute, or each new remark once.
class ProgressBar {
 public:
  // `unit` is what is counted, such as "runs". `place` follows it, as in " on 4 threads".
  explicit ProgressBar(std::string unit, std::string place = "");
  // Wipes the bar.
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // Cheap enough to call often, from one thread at a time. A `rate` of 0 means the average so far.
  // A `remark`, such as why nothing moves, stands in place of rate and time left.
  void Update(int64_t done, int64_t total, double rate = 0, const std::string& remark = "");

 private:
  using Clock = std::chrono::steady_clock;

  std::string unit_;
  std::string place_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
  int64_t first_done_ = -1;
  std::string remark_;
};

}  // namespace deme::cli
