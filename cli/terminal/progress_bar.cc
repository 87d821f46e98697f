#include "cli/terminal/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "absl/strings/str_format.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"

namespace deme::cli {
namespace {

constexpr auto kBarInterval = std::chrono::milliseconds(90);
constexpr auto kLineInterval = std::chrono::seconds(30);

int TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string Outlook(int64_t remaining, double rate, bool with_speed) {
  if (!(rate > 0)) return "";
  const std::string speed =
      rate < 100 ? absl::StrFormat("%.3g", rate) : CountText(std::llround(rate));
  const double seconds = std::ceil(static_cast<double>(remaining) / rate);
  return absl::StrCat(with_speed ? speed + "/s  " : "",
                      seconds < 10 ? absl::StrCat(seconds, " s") : DurationText(seconds), " left");
}

void DrawBar(double share, const std::string& text) {
  const int length = std::clamp(TerminalColumns() - 62, 8, 40);
  const int filled = static_cast<int>(share * length);
  std::string full;
  std::string empty;
  for (int i = 0; i < length; ++i) (i < filled ? full : empty) += i < filled ? "━" : "─";
  // Wrapping is off meanwhile, since a wrapped line could not be drawn over.
  absl::FPrintF(stderr, "\r\033[?7l%s%s %s\033[K\033[?7h",
                Styled(full, Style::kGreen, Stream::kError),
                Styled(empty, Style::kDim, Stream::kError), Harmless(text));
}

}  // namespace

ProgressBar::ProgressBar(std::string unit, std::string place)
    : unit_(std::move(unit)), place_(std::move(place)), on_terminal_(IsTerminal(Stream::kError)) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Update(int64_t done, int64_t total, double rate, const std::string& remark) {
  const Clock::time_point now = Clock::now();
  if (first_done_ < 0) first_done_ = done;
  const bool news = !remark.empty() && remark != remark_;
  if (!news && !on_terminal_ && !remark.empty()) return;
  if (!news && now - shown_ < (on_terminal_ ? kBarInterval : kLineInterval)) return;
  shown_ = now;
  remark_ = remark;

  if (rate <= 0 && now > started_) {
    rate = static_cast<double>(done - first_done_) /
           std::chrono::duration<double>(now - started_).count();
  }
  const double share =
      total > 0 ? std::clamp(static_cast<double>(done) / static_cast<double>(total), 0.0, 1.0) : 0;
  const bool counts = IsCountable(unit_);
  const std::string text = absl::StrFormat(
      "%3d%%%s%s  %s", static_cast<int>(share * 100),
      counts ? absl::StrCat("  ", CountText(done), "/", CountText(total), " ", unit_) : "", place_,
      remark.empty() ? Outlook(std::max<int64_t>(total - done, 0), rate, counts) : remark);
  if (on_terminal_) {
    DrawBar(share, text);
  } else {
    Note(text);
  }
}

}  // namespace deme::cli
