#include "core/models/ecosystem/runs/recorder.h"

#include <cmath>
#include <span>

namespace deme {
namespace {

using Cell = RecordedRun::Cell;

void MeasureSpeeds(const std::vector<ecosystem::Creature>& creatures, std::span<Cell> row) {
  for (const ecosystem::Creature& creature : creatures) {
    row[creature.species].mean_speed += creature.speed;
  }
  for (Cell& cell : row) {
    if (cell.tally.population > 0) cell.mean_speed /= cell.tally.population;
  }
  for (const ecosystem::Creature& creature : creatures) {
    Cell& cell = row[creature.species];
    const double deviation = creature.speed - cell.mean_speed;
    cell.sd_speed += deviation * deviation;
  }
  for (Cell& cell : row) {
    if (cell.tally.population > 0) cell.sd_speed = std::sqrt(cell.sd_speed / cell.tally.population);
  }
}

void AppendTotals(const RecordedRun& run, bool with_speeds, v1::EcosystemRecord::Totals& totals) {
  for (const ecosystem::RunTally& total : run.world.totals) {
    totals.add_population(total.population);
    totals.add_extinct_day(total.extinct_day);
    totals.add_creature_days(total.creature_days);
    totals.add_born(total.born);
    totals.add_died(total.died);
    totals.add_eaten(total.eaten);
  }
  if (!with_speeds) return;
  for (const Cell& cell : std::span(run.cells).last(run.world.totals.size())) {
    totals.add_mean_speed(cell.mean_speed);
    totals.add_sd_speed(cell.sd_speed);
  }
}

template <typename Column, typename Term>
void AddToColumn(const std::vector<Cell>& cells, Column& column, Term term) {
  column.Reserve(static_cast<int>(cells.size()));
  while (column.size() < std::ssize(cells)) column.Add(0);
  auto* sum = column.mutable_data();
  for (const Cell& cell : cells) *sum++ += term(cell);
}

void AddToSums(const std::vector<Cell>& cells, bool with_speeds, v1::EcosystemRecord::Sums& sums) {
  AddToColumn(cells, *sums.mutable_population(),
              [](const Cell& cell) { return cell.tally.population; });
  AddToColumn(cells, *sums.mutable_population_squared(), [](const Cell& cell) {
    return uint64_t{cell.tally.population} * cell.tally.population;
  });
  AddToColumn(cells, *sums.mutable_runs_at_zero(),
              [](const Cell& cell) { return cell.tally.population == 0 ? 1 : 0; });
  if (!with_speeds) return;
  AddToColumn(cells, *sums.mutable_mean_speed(),
              [](const Cell& cell) { return ecosystem::ToFixed(cell.mean_speed); });
  AddToColumn(cells, *sums.mutable_sd_speed(),
              [](const Cell& cell) { return ecosystem::ToFixed(cell.sd_speed); });
}

void AppendSeries(const std::vector<Cell>& cells, bool with_speeds,
                  v1::EcosystemRecord::Series& series) {
  for (const Cell& cell : cells) {
    series.add_population(cell.tally.population);
    series.add_born(cell.tally.born);
    series.add_died(cell.tally.died);
    series.add_foragers(cell.tally.foragers);
    series.add_feed_score(cell.tally.feed_score);
    if (!with_speeds) continue;
    series.add_mean_speed(cell.mean_speed);
    series.add_sd_speed(cell.sd_speed);
  }
}

}  // namespace

void RecordedRun::Record(const std::vector<ecosystem::DayTally>& tallies, bool with_speeds) {
  for (const ecosystem::DayTally& tally : tallies) cells.push_back({tally});
  if (with_speeds) MeasureSpeeds(world.creatures, std::span(cells).last(tallies.size()));
}

void AppendRun(const RecordedRun& run, bool with_series, bool with_speeds,
               v1::EcosystemRecord& record) {
  AppendTotals(run, with_speeds, *record.mutable_totals());
  AddToSums(run.cells, with_speeds, *record.mutable_sums());
  if (with_series) AppendSeries(run.cells, with_speeds, *record.mutable_series());
}

void AppendRemovals(const RecordedRun& run, bool with_series, v1::EcosystemRecord& record) {
  for (const ecosystem::RunTally& total : run.world.totals) {
    record.mutable_totals()->add_removed(total.removed);
  }
  if (!with_series) return;
  for (const Cell& cell : run.cells) record.mutable_series()->add_removed(cell.tally.removed);
}

}  // namespace deme
