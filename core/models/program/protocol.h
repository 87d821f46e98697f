#pragma once

// What a program is asked, and what it answers.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/math/course_hash.h"
#include "program.pb.h"

namespace deme::program {

// Below 2^31, and different for each replicate below that.
uint32_t SeedOf(uint64_t experiment_seed, int64_t replicate);

// One line of JSON, with its line break.
std::string RequestLine(const v1::Program& program, uint32_t seed, int64_t replicate);

// The arguments of `command`, with values in place of their names in braces.
std::vector<std::string> FilledArguments(const v1::Program& program, uint32_t seed,
                                         int64_t replicate);

// The series that has the times of the others.
inline constexpr char kTimeSeries[] = "time";

struct Answer {
  // Missing measures and empty series are left out. A missing value of a series is NaN.
  std::map<std::string, double> measures;
  std::map<std::string, std::vector<double>> series;
  // If the times were dates, the first, in milliseconds since 1970. They then count days from it.
  std::optional<double> first_date;
  // How many milliseconds its clock is ahead of UTC, if the dates say.
  std::optional<double> zone;

  // The same however the answer was spelt.
  CourseHash Hash() const;
};

// Nothing if the line is only log. An error says what is wrong with a line that is meant to answer.
absl::StatusOr<std::optional<Answer>> ReadAnswer(std::string_view line);

// Whether a measure or a series may be called this.
bool IsValidName(const std::string& name);

}  // namespace deme::program
