#include "core/views/table_sinks.h"

#include <utility>

#include "core/views/limits.h"

namespace deme::views {
namespace {

struct ToJson {
  Json operator()(std::monostate /*missing*/) const { return nullptr; }
  Json operator()(std::string_view text) const { return std::string(text); }
  Json operator()(auto number) const { return number; }
};

int64_t StepOf(const std::vector<Json>& rows) { return rows.front().front().get<int64_t>(); }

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

Json JsonTable::RoundedTable(std::vector<Json> rows) const {
  for (Json& row : rows) {
    for (Json& cell : row) {
      if (cell.is_number_float()) cell = ToSignificant(cell.get<double>());
    }
  }
  return {{"columns", columns_}, {"rows", std::move(rows)}};
}

CurveTable::CurveTable(size_t skipped_columns, size_t rows_per_step)
    : JsonTable(skipped_columns), rows_per_step_(rows_per_step), whole_(kMaxCurveSteps) {}

void CurveTable::Keep(Json row) {
  step_.push_back(std::move(row));
  if (step_.size() < rows_per_step_) return;
  whole_.Add(step_);
  recent_.push_back(std::exchange(step_, {}));
  while (StepOf(recent_.front()) < StepOf(recent_.back()) - kRecentSteps) recent_.pop_front();
}

template <typename Steps>
Json CurveTable::Joined(const Steps& steps) const {
  std::vector<Json> joined;
  for (const Step& step : steps) joined.insert(joined.end(), step.begin(), step.end());
  return RoundedTable(std::move(joined));
}

Json CurveTable::Whole() const {
  return recent_.empty() ? RoundedTable({}) : Joined(whole_.EndingOn(recent_.back()));
}

Json CurveTable::Recent() const {
  return recent_.empty() || StepOf(recent_.front()) == 0 ? Json() : Joined(recent_);
}

Json ExtinctionTable::Curves() const {
  std::vector<Json> kept;
  Thinned<Json> curve(kMaxCurveSteps);
  for (size_t i = 0; i < rows().size(); ++i) {
    const Json& row = rows()[i];
    curve.Add(row);
    const bool ends_species = i + 1 == rows().size() || rows()[i + 1].front() != row.front();
    if (!ends_species) continue;
    for (Json& point : curve.EndingOn(row)) kept.push_back(std::move(point));
    curve = Thinned<Json>(kMaxCurveSteps);
  }
  return RoundedTable(std::move(kept));
}

}  // namespace deme::views
