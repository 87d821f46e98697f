#pragma once

// Populations measured on Sim (github.com/Alixanb/evolution, commit ce9dbb5), the program whose
// model this is, with 100 food and 60 ticks a second. One fault of that program was mended before
// measuring: at the end of a lone meal it released only every other walker.

#include <array>
#include <cstdint>
#include <vector>

namespace deme::ecosystem {

enum BuiltIn : uint8_t { kSeeker, kRaider, kSwift, kTitan };

struct MeasuredPoint {
  int day;
  BuiltIn species;
  double mean;
  double sd;
  // The share of replicates without the species.
  double extinct;
};

struct MeasuredScenario {
  const char* name;
  std::array<uint32_t, 4> population;
  int replicates;
  // In order of day.
  std::vector<MeasuredPoint> points;
};

inline std::vector<MeasuredScenario> MeasuredScenarios() {
  return {
      {"raiders_alone",
       {0, 30, 0, 0},
       4000,
       {{1, kRaider, 40.833, 6.17, 0},
        {2, kRaider, 36.194, 8.998, 0},
        {3, kRaider, 28.598, 9.236, 0},
        {6, kRaider, 16.269, 8.387, 0.0275},
        {10, kRaider, 8.447, 7.077, 0.2155},
        {20, kRaider, 1.953, 4.032, 0.7468},
        {40, kRaider, 0.173, 1.317, 0.9778}}},
      {"four_species",
       {25, 25, 25, 25},
       1500,
       {{1, kSeeker, 28.906, 3.361, 0},        {1, kRaider, 25.101, 4.764, 0},
        {1, kSwift, 32.634, 2.897, 0},         {1, kTitan, 38.583, 4.741, 0},
        {2, kSeeker, 29.894, 4.947, 0},        {2, kRaider, 19.429, 5.953, 0},
        {2, kSwift, 37.358, 4.51, 0},          {2, kTitan, 43.76, 8.239, 0},
        {5, kSeeker, 29.887, 7.817, 0},        {5, kRaider, 8.157, 4.992, 0.0393},
        {5, kSwift, 45.473, 8.367, 0},         {5, kTitan, 40.869, 10.773, 0},
        {10, kSeeker, 32.134, 11.306, 0},      {10, kRaider, 2.289, 3.168, 0.486},
        {10, kSwift, 51.169, 12.833, 0},       {10, kTitan, 32.362, 10.854, 0.0013},
        {20, kSeeker, 42.879, 18.771, 0},      {20, kRaider, 0.351, 1.438, 0.918},
        {20, kSwift, 57.255, 18.562, 0},       {20, kTitan, 23.228, 11.157, 0.0273},
        {30, kSeeker, 57.229, 25.626, 0.0007}, {30, kRaider, 0.086, 0.67, 0.9787},
        {30, kSwift, 62.599, 22.875, 0},       {30, kTitan, 19.294, 12.021, 0.0933}}},
      {"seekers_and_swifts",
       {30, 0, 30, 0},
       200,
       {{1, kSeeker, 44.655, 2.893, 0},
        {1, kSwift, 43.455, 3.017, 0},
        {10, kSeeker, 108.805, 12.219, 0},
        {10, kSwift, 76.525, 11.366, 0},
        {50, kSeeker, 68.295, 20.569, 0},
        {50, kSwift, 131.705, 20.569, 0},
        {100, kSeeker, 8.64, 10.987, 0.205},
        {100, kSwift, 191.36, 10.987, 0},
        {200, kSeeker, 0.04, 0.281, 0.98},
        {200, kSwift, 199.96, 0.281, 0}}},
      {"titan_trap",
       {50, 0, 0, 5},
       200,
       {{1, kSeeker, 73.78, 3.972, 0},
        {1, kTitan, 8.695, 1.2, 0},
        {10, kSeeker, 140.365, 18.607, 0},
        {10, kTitan, 17.46, 10.061, 0.045},
        {30, kSeeker, 153.11, 31.783, 0},
        {30, kTitan, 18.88, 14.435, 0.15},
        {50, kSeeker, 157.965, 37.492, 0},
        {50, kTitan, 14.74, 13.468, 0.325},
        {100, kSeeker, 169.94, 42.389, 0},
        {100, kTitan, 9.335, 13.759, 0.585},
        {200, kSeeker, 187.505, 32.094, 0},
        {200, kTitan, 2.82, 8.135, 0.85}}},
      {"small_start",
       {3, 3, 0, 0},
       800,
       {{1, kSeeker, 5.729, 0.654, 0},
        {1, kRaider, 5.821, 0.725, 0},
        {3, kSeeker, 11.367, 3.683, 0},
        {3, kRaider, 6.277, 4.548, 0.1688},
        {10, kSeeker, 26.394, 16.802, 0.0013},
        {10, kRaider, 3.049, 4.675, 0.5938},
        {30, kSeeker, 50.216, 45.067, 0.0025},
        {30, kRaider, 1.249, 4.423, 0.895}}},
  };
}

}  // namespace deme::ecosystem
