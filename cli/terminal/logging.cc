#include "cli/terminal/logging.h"

#include <spdlog/spdlog.h>

#include <cstdio>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

bool log_is_json = false;

std::string JsonLogLine(absl::Time time, const std::string& level, const std::string& message) {
  return absl::StrFormat(R"({"time":"%s","level":"%s","message":%s})",
                         absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone()), level,
                         JsonString(message));
}

// On a terminal the line takes the place of a progress bar.
std::string StyledLogLine(absl::Time time, const std::string& level, const std::string& message) {
  const Style style = level == "warning"                    ? Style::kYellow
                      : level == "info" || level == "debug" ? Style::kDim
                                                            : Style::kRed;
  return (IsTerminal(Stream::kError) ? "\r\033[K" : "") +
         PlainLogLine(time, Styled(level, style, Stream::kError), message);
}

}  // namespace

absl::Status ConfigureLogging(const std::string& level, bool json) {
  DEME_RETURN_IF_ERROR(
      WithContext(StartLog(level, json ? JsonLogLine : StyledLogLine), "--log-level"));
  log_is_json = json;
  return absl::OkStatus();
}

void ReportFailure(const std::string& message) {
  if (log_is_json) {
    spdlog::critical(message);
    return;
  }
  absl::FPrintF(stderr, "%s %s\n", Styled("deme:", Style::kRed, Stream::kError),
                HarmlessLines(message));
}

}  // namespace deme::cli
