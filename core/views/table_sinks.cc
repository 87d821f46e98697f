#include "core/views/table_sinks.h"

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

Json JsonTable::RoundedTable() const {
  std::vector<Json> rows = rows_;
  for (Json& row : rows) {
    for (Json& cell : row) {
      if (cell.is_number_float()) cell = ToSignificant(cell.get<double>());
    }
  }
  return {{"columns", columns_}, {"rows", std::move(rows)}};
}

}  // namespace deme::views
