#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/views/table_sinks.h"

namespace deme::views {

// Gathers a condition's summary to be drawn, in bounded memory. Of a long series it keeps the
// first, the lowest and the highest `mean` of each part, so that no peak is lost. If the fit is
// drawn from it, it also keeps the steps of up to `kMaxCurveSteps` of the target's rows.
class CurveTable final : public JsonTable {
 public:
  explicit CurveTable(const Design& design);

  // How many steps it needs to be given, or 0 for all.
  int64_t most_steps() const;
  // Once all rows have been added. They come in order of step.
  Json Finish();

 private:
  struct Series {
    std::vector<Json> rows;
    // The steps in a part.
    int64_t stride = 1;
  };

  void Keep(Json row) override;
  void Thin(Series& series) const;

  std::set<int64_t> observed_;
  std::vector<Series> series_;
  // By `SeriesOf`, an index into that.
  std::map<std::string, size_t> places_;
};

}  // namespace deme::views
