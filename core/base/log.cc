#include "core/base/log.h"

#include <spdlog/formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "core/base/refusal.h"
#include "core/base/unicode.h"

namespace deme {
namespace {

class LineFormatter final : public spdlog::formatter {
 public:
  explicit LineFormatter(LogForm form) : form_(std::move(form)) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const auto level = spdlog::level::to_string_view(entry.level);
    const std::string line = form_(absl::FromChrono(entry.time), {level.data(), level.size()},
                                   {entry.payload.data(), entry.payload.size()}) +
                             "\n";
    out.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>(form_);
  }

 private:
  LogForm form_;
};

// Controls, and the marks that reverse the direction of text.
bool DrivesTerminal(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string Harmless(const std::string& text) {
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = rest;
    const std::optional<char32_t> code = TakeCodePoint(rest);
    const std::string_view bytes = before.substr(0, before.size() - rest.size());
    if (code && !DrivesTerminal(*code)) {
      result += bytes;
      continue;
    }
    for (const unsigned char byte : bytes) absl::StrAppendFormat(&result, "\\x%02x", byte);
  }
  return result;
}

std::string PlainLogLine(absl::Time time, const std::string& level, const std::string& message) {
  return absl::StrCat(absl::FormatTime("%Y-%m-%d %H:%M:%E3S ", time, absl::LocalTimeZone()), level,
                      " ", Harmless(message));
}

absl::Status StartLog(const std::string& level, LogForm form) {
  const std::string name = absl::AsciiStrToLower(level);
  const spdlog::level::level_enum threshold = spdlog::level::from_str(name);
  if (threshold == spdlog::level::off && name != "off")
    return Refusal("\"", level, "\" is not one of debug, info, warning, error and off");
  auto logger =
      std::make_shared<spdlog::logger>("deme", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::make_unique<LineFormatter>(std::move(form)));
  logger->set_level(threshold);
  spdlog::set_default_logger(std::move(logger));
  return absl::OkStatus();
}

}  // namespace deme
