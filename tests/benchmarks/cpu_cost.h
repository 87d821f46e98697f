#pragma once

#include <ctime>

namespace deme {

// The processor time that each of some items has taken, such as trials or steps.
class CpuCost {
 public:
  // `work` gives the number of items that it did.
  template <typename Work>
  void Add(Work work) {
    const std::clock_t start = std::clock();
    items_ += static_cast<double>(work());
    ticks_ += static_cast<double>(std::clock() - start);
  }

  double microseconds() const { return 1e6 * ticks_ / CLOCKS_PER_SEC / items_; }

 private:
  double items_ = 0;
  double ticks_ = 0;
};

}  // namespace deme
