#include "core/experiment/formats/dates.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "core/experiment/formats/wording.h"

namespace deme::input {
namespace {

constexpr size_t kMaxDateBytes = 64;

// Of a date whose parts are all short numbers, or all but a year at the end.
enum class DateOrder : uint8_t { kDayFirst, kMonthFirst, kYearFirst };
constexpr std::array kDateOrders = {DateOrder::kDayFirst, DateOrder::kMonthFirst,
                                    DateOrder::kYearFirst};

struct Moment {
  // What its own clock shows, taken as UTC.
  absl::Time local;
  // Of that clock from UTC.
  absl::Duration offset;
};

std::optional<absl::Time> ParseAny(std::initializer_list<const char*> formats,
                                   const std::string& text) {
  for (const char* format : formats) {
    absl::Time time;
    if (!absl::ParseTime(format, text, &time, nullptr)) continue;
    // A format's year takes any number, such as a day.
    const int64_t year = absl::ToCivilYear(time, absl::UTCTimeZone()).year();
    if (year >= 1000 && year <= 9999) return time;
  }
  return std::nullopt;
}

std::optional<absl::Time> ParseDay(const std::string& typed, DateOrder order) {
  std::vector<std::string> parts =
      absl::StrSplit(typed, absl::ByAnyChar("-/., "), absl::SkipEmpty());
  // A fraction of a year is no date.
  if (parts.size() == 2 && absl::StrContains(typed, '.') && IsNumeral(parts[0])) return {};
  for (std::string& part : parts) {
    if (absl::EqualsIgnoreCase(part, "sept")) part.pop_back();
    for (const char* ending : {"st", "nd", "rd", "th"}) {
      if (absl::ascii_isdigit(part[0]) && part.ends_with(ending)) part.resize(part.size() - 2);
    }
  }
  std::string text = absl::StrJoin(parts, "-");
  // A quarter stands for its first month.
  if ((text.size() == 6 || text.size() == 7) && text.find('Q') == text.size() - 2) {
    text = absl::StrCat(text.substr(0, 4), "-", 3 * (text.back() - '1') + 1);
  }
  if (IsNumeral(text)) return text.size() == 8 ? ParseAny({"%E4Y%m%d"}, text) : std::nullopt;
  if (const auto day =
          ParseAny({"%Y-%m-%d", "%Y-%m", "%m-%Y", "%Y-%b-%d", "%Y-%b", "%b-%Y", "%d-%b-%Y",
                    "%b-%d-%Y", "%d%b%Y", "%a-%d-%b-%Y", "%a-%b-%d-%Y", "%d-%b-%y", "%b-%d-%y"},
                   text)) {
    return day;
  }
  if (order == DateOrder::kDayFirst) return ParseAny({"%d-%m-%Y", "%d-%m-%y"}, text);
  // Dots are written only with the day first, and a short year leads only with hyphens.
  if (absl::StrContains(typed, '.')) return std::nullopt;
  if (order == DateOrder::kMonthFirst) return ParseAny({"%m-%d-%Y", "%m-%d-%y"}, text);
  return absl::StrContains(typed, '-') ? ParseAny({"%y-%m-%d"}, text) : std::nullopt;
}

std::optional<Moment> ParseMoment(const std::string& text, DateOrder order) {
  if (text.size() > kMaxDateBytes) return std::nullopt;
  const size_t colon = text.find(':');
  const size_t gap = colon == text.npos ? text.npos : text.find_last_of("T ", colon);
  const std::optional<absl::Time> day = ParseDay(text.substr(0, gap), order);
  if (!day) return std::nullopt;
  if (gap == text.npos) return Moment{*day};

  const size_t zone = std::min(text.find_first_of("+-ZUG", colon), text.size());
  const std::optional<absl::Time> clock = ParseAny(
      {"%H:%M:%E*S", "%H:%M", "%I:%M:%E*S %p", "%I:%M %p"}, text.substr(gap + 1, zone - gap - 1));
  const std::optional<absl::Time> midnight = ParseAny({"", "UTC", "GMT", "%Ez"}, text.substr(zone));
  if (!clock || !midnight) return std::nullopt;
  return Moment{*day + (*clock - absl::UnixEpoch()), absl::UnixEpoch() - *midnight};
}

// It ends before the first text that cannot be read in this order.
std::vector<double> ReadInOrder(std::span<const std::string> texts, DateOrder order) {
  std::vector<absl::Time> instants;
  Moment earliest{absl::InfiniteFuture()};
  for (const std::string& text : texts) {
    const std::optional<Moment> moment = ParseMoment(text, order);
    if (!moment) break;
    instants.push_back(moment->local - moment->offset);
    if (instants.back() < earliest.local - earliest.offset) earliest = *moment;
  }
  std::vector<double> times;
  for (const absl::Time instant : instants) {
    times.push_back(static_cast<double>(absl::ToUnixMillis(instant + earliest.offset)));
  }
  return times;
}

}  // namespace

bool IsDate(const std::string& text) {
  return std::ranges::any_of(kDateOrders,
                             [&](DateOrder order) { return ParseMoment(text, order).has_value(); });
}

absl::StatusOr<std::vector<double>> ReadDates(std::span<const std::string> texts,
                                              const DateRefusal& refuse) {
  std::vector<double> best;
  for (const DateOrder order : kDateOrders) {
    std::vector<double> times = ReadInOrder(texts, order);
    if (times.size() == texts.size() && best.size() == texts.size() && times != best) {
      const size_t index = std::ranges::mismatch(times, best).in1 - times.begin();
      return refuse(index, Quote(texts[index]) +
                               " can be read in two ways, and no other date shows whether the day "
                               "or the month comes first; write dates as in 2020-03-01");
    }
    if (times.size() > best.size()) best = std::move(times);
  }
  if (best.size() == texts.size()) return best;
  const std::string& bad = texts[best.size()];
  return refuse(best.size(),
                Quote(bad) +
                    (IsDate(bad) ? " has another order than the dates before" : " is not a date") +
                    "; write dates as in 2020-03-01, or 2020-03-01 14:30");
}

}  // namespace deme::input
