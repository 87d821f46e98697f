// Prints a line for each test problem: its name, and the result of each of 20 seeds.

#include <iostream>

#include "tests/search/real_problems.h"

namespace deme::search {
namespace {

void PrintResults() {
  constexpr uint64_t kSeeds = 20;
  for (const char* name : {"sphere", "ellipsoid", "rosenbrock"}) {
    std::cout << name;
    for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
      std::cout << ' '
                << EvaluationsTo(1e-8, SettingsFor(RealSettings::Method::kCmaEs, 10),
                                 Function(name), seed);
    }
    std::cout << '\n';
  }
  for (const int number : {1, 2, 3}) {
    std::cout << "zdt" << number;
    for (uint64_t seed = 1; seed <= kSeeds; ++seed)
      std::cout << ' ' << ZdtHypervolume(number, seed);
    std::cout << '\n';
  }
}

}  // namespace
}  // namespace deme::search

int main() { deme::search::PrintResults(); }
