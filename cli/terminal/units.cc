#include "cli/terminal/units.h"

#include <cmath>
#include <iterator>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"

namespace deme::cli {

std::string DurationText(double seconds) {
  if (seconds < 0.9995) return absl::StrFormat("%.0f ms", seconds * 1000);
  if (seconds < 9.95) return absl::StrFormat("%.1f s", seconds);
  if (!(seconds < 1e10)) return "centuries";
  const int64_t whole = std::llround(seconds);
  if (whole < 60) return absl::StrFormat("%d s", whole);
  if (whole < 3600) return absl::StrFormat("%d min %02d s", whole / 60, whole % 60);
  if (whole < 86400) return absl::StrFormat("%d h %02d min", whole / 3600, whole / 60 % 60);
  return absl::StrFormat("%d d %d h", whole / 86400, whole / 3600 % 24);
}

std::string BytesText(double bytes) {
  static constexpr const char* kUnits[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < std::size(kUnits); ++unit) bytes /= 1000;
  return absl::StrFormat("%.*f %s", unit > 0 && bytes < 9.95 ? 1 : 0, bytes, kUnits[unit]);
}

std::string TimeText(double unix_seconds, bool with_seconds) {
  if (unix_seconds == 0) return "";
  return absl::FormatTime(with_seconds ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%d %H:%M",
                          absl::UnixEpoch() + absl::Seconds(unix_seconds), absl::LocalTimeZone());
}

std::string PercentText(double part, double whole) {
  return absl::StrFormat("%.0f%%", whole > 0 ? 100 * part / whole : 0);
}

std::string CountText(int64_t count) {
  std::string text = std::to_string(count);
  const int first_digit = count < 0 ? 1 : 0;
  for (int at = static_cast<int>(text.size()) - 3; at > first_digit; at -= 3) text.insert(at, ",");
  return text;
}

absl::StatusOr<double> ParseDuration(const std::string& text, const std::string& flag) {
  const std::string plain =
      absl::StrReplaceAll(absl::AsciiStrToLower(text), {{" ", ""}, {"min", "m"}});
  // Abseil's longest unit is the hour.
  const size_t days_end = plain.find('d') + 1;
  const std::string rest = plain.substr(days_end);
  double days = 0;
  double seconds = -1;
  if (days_end > 0 && !absl::SimpleAtod(plain.substr(0, days_end - 1), &days)) days = -1;
  if (absl::Duration duration;
      absl::ParseDuration(days_end > 0 && rest.empty() ? "0" : rest, &duration)) {
    seconds = absl::ToDoubleSeconds(duration);
  } else if (days_end > 0 || !absl::SimpleAtod(plain, &seconds)) {
    seconds = -1;
  }
  seconds = days >= 0 && seconds >= 0 ? seconds + days * 86400 : -1;
  if (seconds >= 0 && seconds < 1e9) return seconds;
  return absl::InvalidArgumentError(
      absl::StrCat(flag, ": \"", text, "\" is not a duration such as 90s, 10m, 1h30m or 2d"));
}

}  // namespace deme::cli
