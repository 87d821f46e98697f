#include "cli/terminal/logging.h"

#include <spdlog/formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdio>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

bool log_is_json = false;

// Messages quote names that came over the network, so neither form lets them through as they are.
class LineFormatter final : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const absl::Time time = absl::FromChrono(entry.time);
    const auto name = spdlog::level::to_string_view(entry.level);
    const std::string level(name.data(), name.size());
    const std::string message(entry.payload.data(), entry.payload.size());
    std::string line;
    if (log_is_json) {
      line = absl::StrFormat("{\"time\":\"%s\",\"level\":\"%s\",\"message\":%s}\n",
                             absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone()),
                             level, JsonString(message));
    } else {
      const Style style = entry.level >= spdlog::level::err    ? Style::kRed
                          : entry.level == spdlog::level::warn ? Style::kYellow
                                                               : Style::kDim;
      // On a terminal the line takes the place of a progress bar.
      line = absl::StrCat(IsTerminal(Stream::kError) ? "\r\033[K" : "",
                          absl::FormatTime("%Y-%m-%d %H:%M:%E3S ", time, absl::LocalTimeZone()),
                          Styled(level, style, Stream::kError), " ", Harmless(message), "\n");
    }
    out.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>();
  }
};

}  // namespace

absl::Status ConfigureLogging(const std::string& level, bool json) {
  const std::string name = absl::AsciiStrToLower(level);
  const spdlog::level::level_enum threshold = spdlog::level::from_str(name);
  if (threshold == spdlog::level::off && name != "off") {
    return absl::InvalidArgumentError(absl::StrCat(
        "--log-level: \"", level, "\" is not one of debug, info, warning, error and off"));
  }
  log_is_json = json;
  auto logger =
      std::make_shared<spdlog::logger>("deme", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::make_unique<LineFormatter>());
  logger->set_level(threshold);
  spdlog::set_default_logger(std::move(logger));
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
