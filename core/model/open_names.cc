#include "core/model/open_names.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace deme {

absl::Status OpenNames::Add(const v1::PlainRecord& record) {
  const size_t before = measures_.size() + series_.size();
  measures_.insert(record.measure_names().begin(), record.measure_names().end());
  series_.insert(record.series_names().begin(), record.series_names().end());
  if (measures_.size() + series_.size() <= std::max(before, kMaxOpenNames)) return absl::OkStatus();
  const std::set<std::string>& most = measures_.size() > series_.size() ? measures_ : series_;
  return absl::ResourceExhaustedError(absl::StrCat(
      "the runs have given more than ", kMaxOpenNames, " names to measures and series, such as `",
      *most.rbegin(), "`; use the same names in every run, and put what differs into the values"));
}

}  // namespace deme
