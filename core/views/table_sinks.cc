#include "core/views/table_sinks.h"

#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace deme::views {
namespace {

struct ToJson {
  Json operator()(std::monostate /*missing*/) const { return nullptr; }
  Json operator()(std::string_view text) const { return std::string(text); }
  Json operator()(auto number) const { return number; }
};

}  // namespace

absl::Status JsonTable::Begin(const std::vector<std::string>& columns) {
  columns_.assign(columns.begin() + skipped_, columns.end());
  return absl::OkStatus();
}

absl::Status JsonTable::Add(std::span<const results::Cell> row) {
  Json::array_t cells;
  cells.reserve(row.size() - skipped_);
  for (const results::Cell& cell : row.subspan(skipped_)) {
    cells.push_back(std::visit(ToJson(), cell));
  }
  Keep(std::move(cells));
  return absl::OkStatus();
}

std::string SeriesOf(const Json& row) {
  std::string texts;
  for (const Json& cell : row) {
    if (cell.is_string()) texts.append(cell.get_ref<const std::string&>()).push_back('\n');
  }
  return texts;
}

std::vector<Json> Rounded(std::vector<Json> rows) {
  struct Extent {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
  };
  std::map<std::string, std::map<size_t, Extent>> extents;
  const auto each_number = [&](const auto& visit) {
    for (Json& row : rows) {
      auto& of_series = extents[SeriesOf(row)];
      for (size_t i = 0; i < row.size(); ++i) {
        if (row[i].is_number_float()) visit(row[i].get_ref<double&>(), of_series[i]);
      }
    }
  };
  each_number([](double value, Extent& extent) {
    extent = {std::fmin(extent.low, value), std::fmax(extent.high, value)};
  });
  each_number([](double& value, const Extent& extent) {
    value = ToSignificant(value, extent.high - extent.low);
  });
  return rows;
}

}  // namespace deme::views
