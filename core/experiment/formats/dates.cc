#include "core/experiment/formats/dates.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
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
  bool has_zone = false;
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

// The text with 9 for each digit.
std::string ShapeOf(std::string text) {
  std::ranges::replace_if(text, absl::ascii_isdigit, '9');
  return text;
}

// The first day of a period such as `2020Q1`, `Q1-2020`, `2020M01` or, as in ISO 8601, `2020-W01`.
std::optional<absl::Time> ParsePeriod(std::string text) {
  if (ShapeOf(text) == "Q9-9999") text = text.substr(3) + text.substr(0, 2);
  if (text.size() > 4 && text[4] == '-') text.erase(4, 1);
  const std::string shape = ShapeOf(text);
  int year = 0;
  int number = 0;
  if (text.size() < 6 || !(shape.ends_with("9") && shape.starts_with("9999")) || text.size() > 7 ||
      !absl::SimpleAtoi(text.substr(0, 4), &year) || !absl::SimpleAtoi(text.substr(5), &number)) {
    return std::nullopt;
  }
  if (text[4] == 'Q') return ParseAny({"%Y-%m"}, absl::StrCat(year, "-", 3 * number - 2));
  if (text[4] == 'M') return ParseAny({"%Y-%m"}, absl::StrCat(year, "-", number));
  if (text[4] != 'W') return std::nullopt;
  // A week belongs to the year of its Thursday.
  const absl::CivilDay thursday =
      absl::NextWeekday(absl::CivilDay(year, 1, 0), absl::Weekday::thursday) + 7 * (number - 1);
  if (thursday.year() != year) return std::nullopt;
  return absl::FromCivil(thursday - 3, absl::UTCTimeZone());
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
  const std::string text = absl::StrJoin(parts, "-");
  if (const auto first_day = ParsePeriod(text)) return first_day;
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
  return Moment{*day + (*clock - absl::UnixEpoch()), absl::UnixEpoch() - *midnight,
                zone < text.size()};
}

// It ends before the first text that cannot be read in this order.
std::vector<Moment> ParseMoments(std::span<const std::string> texts, DateOrder order) {
  std::vector<Moment> moments;
  for (const std::string& text : texts) {
    const std::optional<Moment> moment = ParseMoment(text, order);
    if (!moment) break;
    moments.push_back(*moment);
  }
  return moments;
}

absl::Time InstantOf(const Moment& moment) { return moment.local - moment.offset; }

absl::Duration EarliestOffset(const std::vector<Moment>& moments) {
  return moments.empty() ? absl::ZeroDuration() : std::ranges::min(moments, {}, InstantOf).offset;
}

std::vector<double> ReadInOrder(std::span<const std::string> texts, DateOrder order) {
  const std::vector<Moment> moments = ParseMoments(texts, order);
  const absl::Duration offset = EarliestOffset(moments);
  std::vector<double> times;
  for (const Moment& moment : moments) {
    times.push_back(static_cast<double>(absl::ToUnixMillis(InstantOf(moment) + offset)));
  }
  return times;
}

// As `2000/01` and `2001/02` are.
bool CouldBeSeasons(std::span<const std::string> texts) {
  const auto could_be = [](const std::string& text) {
    const std::string shape = ShapeOf(text);
    return (shape == "9999/99" || shape == "9999-99") &&
           (std::stoi(text) + 1) % 100 == std::stoi(text.substr(5));
  };
  return std::ranges::all_of(texts, could_be) &&
         std::ranges::adjacent_find(texts, std::not_equal_to()) != texts.end();
}

// Years of two digits are read as 1969 to 2068. That is in doubt if the dates would lie closer
// together with the later ones a century back. Gives the first of those.
std::optional<size_t> FindUnclearCentury(std::span<const std::string> texts,
                                         const std::vector<double>& times) {
  constexpr double kCentury = 36'525 * 86'400'000.0;
  std::vector<size_t> rows;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (ShapeOf(texts[i]).find("9999") >= texts[i].find(':')) rows.push_back(i);
  }
  std::ranges::sort(rows, {}, [&](size_t row) { return times[row]; });
  for (size_t i = 1; i < rows.size(); ++i) {
    const double span = times[rows.back()] - times[rows.front()];
    if (times[rows[i]] - times[rows[i - 1]] > kCentury - span) return rows[i];
  }
  return std::nullopt;
}

}  // namespace

bool IsDate(const std::string& text) {
  return std::ranges::any_of(kDateOrders,
                             [&](DateOrder order) { return ParseMoment(text, order).has_value(); });
}

absl::StatusOr<std::vector<double>> ReadDates(std::span<const std::string> texts,
                                              const DateRefusal& refuse) {
  if (CouldBeSeasons(texts)) {
    return refuse(0, Quote(texts[0]) +
                         " could be a month or a season of two years; write a season as its first "
                         "year, and a month as in 2020-03-01");
  }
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
  if (best.size() == texts.size()) {
    const std::optional<size_t> unclear = FindUnclearCentury(texts, best);
    if (!unclear) return best;
    return refuse(*unclear, Quote(texts[*unclear]) +
                                " could be in either of two centuries; write years in full");
  }
  const std::string& bad = texts[best.size()];
  return refuse(best.size(),
                Quote(bad) +
                    (IsDate(bad) ? " has another order than the dates before" : " is not a date") +
                    "; write dates as in 2020-03-01, or 2020-03-01 14:30");
}

std::optional<double> ZoneOf(std::span<const std::string> texts) {
  for (const DateOrder order : kDateOrders) {
    const std::vector<Moment> moments = ParseMoments(texts, order);
    if (moments.size() < texts.size()) continue;
    if (std::ranges::none_of(moments, &Moment::has_zone)) break;
    return absl::ToDoubleMilliseconds(EarliestOffset(moments));
  }
  return std::nullopt;
}

double OnClockOf(std::optional<double> to, double time, std::optional<double> from) {
  return to && from ? time - *from + *to : time;
}

std::string ZoneText(double zone) {
  const absl::TimeZone clock = absl::FixedTimeZone(static_cast<int>(zone / 1000));
  return absl::FormatTime("UTC%Ez", absl::UnixEpoch(), clock);
}

std::optional<double> ParseZone(const std::string& text) {
  const std::optional<absl::Time> midnight = ParseAny({"UTC", "UTC%Ez", "%Ez"}, text);
  if (!midnight) return std::nullopt;
  return absl::ToDoubleMilliseconds(absl::UnixEpoch() - *midnight);
}

}  // namespace deme::input
