#include "core/models/program/answer_reader.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/match.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/wording.h"
#include "core/model/target_course.h"
#include "core/models/program/program_limits.h"
#include "core/stats/estimate.h"

namespace deme::program {
namespace {

// Takes the events of nlohmann's parser. After a fault it only looks on for the key `measures`,
// without which the line is log.
class AnswerEvents {
 public:
  bool null() {
    return depth_ == kPartDepth && part_ == Part::kSeries ? true : Number(stats::kMissing);
  }
  bool boolean(bool value) { return Number(value ? 1 : 0); }
  bool number_integer(int64_t value) { return Number(static_cast<double>(value)); }
  bool number_unsigned(uint64_t value) { return Number(static_cast<double>(value)); }
  // Adding 0 turns -0 into 0.
  bool number_float(double value, const std::string& /*text*/) { return Number(value + 0.0); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool string(std::string& text) {
    if (!IsReading()) return true;
    if (depth_ != kItemDepth || !absl::EqualsIgnoreCase(name_, kTimeSeries))
      return Unexpected("text");
    if (CountValue()) dates_.push_back(std::move(text));
    return true;
  }

  bool start_object(size_t /*size*/) {
    if (IsReading() && depth_ > kPartDepth) Unexpected("an object");
    ++depth_;
    return true;
  }
  bool start_array(size_t /*size*/) {
    if (IsReading() && (part_ != Part::kSeries || depth_ != kNameDepth)) Unexpected("a list");
    ++depth_;
    return true;
  }
  bool end_object() {
    --depth_;
    return true;
  }
  bool end_array() {
    if (IsReading() && depth_ == kItemDepth) EndSeries();
    --depth_;
    return true;
  }

  bool key(std::string& name) {
    if (depth_ == kPartDepth) {
      part_ = name == "measures" ? Part::kMeasures
              : name == "series" ? Part::kSeries
                                 : Part::kOther;
      has_measures_ |= part_ == Part::kMeasures;
      names_ = 0;
    } else if (IsReading()) {
      name_ = std::move(name);
      CheckName();
    }
    return true;
  }

  bool parse_error(size_t /*place*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) {
    return false;
  }

  absl::StatusOr<std::optional<Answer>> Take() {
    if (!has_measures_) return std::nullopt;
    DEME_RETURN_IF_ERROR(fault_);
    return std::move(answer_);
  }

 private:
  enum class Part : uint8_t { kOther, kMeasures, kSeries };
  // Within the answer, within one of its parts, and within a series.
  static constexpr size_t kPartDepth = 1;
  static constexpr size_t kNameDepth = 2;
  static constexpr size_t kItemDepth = 3;

  bool IsReading() const { return part_ != Part::kOther && fault_.ok(); }
  const char* PartName() const { return part_ == Part::kSeries ? "series" : "measures"; }

  bool Fail(const auto&... parts) {
    fault_ = absl::InvalidArgumentError(absl::StrCat(parts...));
    return true;
  }

  bool Unexpected(const char* kind) {
    if (depth_ == kPartDepth) return Fail("`", PartName(), "` is not an object");
    if (depth_ == kNameDepth && part_ == Part::kSeries) {
      return Fail("the series ", input::Quote(name_), " is not a list");
    }
    return Fail(input::Quote(name_), " has ", kind, " where a number belongs");
  }

  void CheckName() {
    const size_t most = part_ == Part::kSeries ? kMaxSeries : kMaxMeasures;
    if (++names_ > most) {
      Fail("it has more than ", most, " ", PartName());
    } else if (!IsValidName(name_)) {
      Fail("the name ", input::Quote(name_), " must have 1 to ", kMaxNameBytes,
           " bytes, and no `/` or control character");
    }
  }

  bool CountValue() {
    if (++value_count_ > kMaxSeriesValues)
      Fail("its series have more than ", kMaxSeriesValues, " values");
    return fault_.ok();
  }

  bool Number(double value) {
    if (!IsReading()) return true;
    if (depth_ == kItemDepth) {
      if (CountValue()) values_.push_back(value);
    } else if (depth_ == kPartDepth || part_ == Part::kSeries) {
      Unexpected("a number");
    } else if (std::isnan(value)) {
      answer_.measures.erase(name_);
    } else {
      answer_.measures[name_] = value;
    }
    return true;
  }

  void EndSeries() {
    if (!dates_.empty()) fault_ = CountDays();
    answer_.series.erase(name_);
    if (!values_.empty()) answer_.series[name_] = std::exchange(values_, {});
  }

  absl::Status CountDays() {
    const auto refuse = [&](size_t /*index*/, const std::string& cause) {
      return absl::InvalidArgumentError(absl::StrCat("in ", input::Quote(name_), ", ", cause));
    };
    if (!values_.empty()) return refuse(0, "text stands beside numbers or gaps");
    answer_.zone = input::ZoneOf(dates_);
    DEME_ASSIGN_OR_RETURN(values_, input::ReadDates(std::exchange(dates_, {}), refuse));
    answer_.first_date = values_[0];
    for (double& time : values_) time = (time - *answer_.first_date) / kMillisecondsInDay;
    return absl::OkStatus();
  }

  Answer answer_;
  absl::Status fault_;
  bool has_measures_ = false;
  size_t depth_ = 0;
  Part part_ = Part::kOther;
  size_t names_ = 0;
  size_t value_count_ = 0;
  // Of the measure or series at hand.
  std::string name_;
  std::vector<double> values_;
  std::vector<std::string> dates_;
};

}  // namespace

absl::StatusOr<std::optional<Answer>> ParseAnswer(std::string_view json) {
  AnswerEvents events;
  if (!nlohmann::json::sax_parse(json, &events)) return absl::DataLossError("it is not JSON");
  return events.Take();
}

}  // namespace deme::program
