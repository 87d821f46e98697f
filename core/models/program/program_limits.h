#pragma once

#include <cstddef>

// docs/programs.md lists these.
namespace deme::program {

inline constexpr int kMaxFiles = 256;
// Of all files together.
inline constexpr size_t kMaxFileBytes = size_t{8} << 20;
inline constexpr size_t kMaxArguments = 256;

// Of one run.
inline constexpr size_t kMaxAnswerBytes = size_t{32} << 20;
inline constexpr size_t kMaxLogBytes = size_t{64} << 20;
inline constexpr size_t kMaxMeasures = 256;
inline constexpr size_t kMaxSeries = 64;
inline constexpr size_t kMaxSeriesValues = 1'000'000;

// Of a parameter, a measure or a series.
inline constexpr size_t kMaxNameBytes = 64;
// What a failure keeps of the log.
inline constexpr size_t kLogTailBytes = 600;

}  // namespace deme::program
