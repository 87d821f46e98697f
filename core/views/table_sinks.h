#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/experiment/design.h"
#include "core/results/table.h"
#include "core/views/json.h"

namespace deme::views {

// What tells a row's series from the others of its table: its texts.
std::string SeriesOf(const Json& row);
// With shorter numbers, which still tell apart those of one column and series.
std::vector<Json> Rounded(std::vector<Json> rows);

// Gathers a table as {"columns": [...], "rows": [[...], ...]}.
class JsonTable : public results::RowSink {
 public:
  // For one condition's rows: leaves out the columns that name it.
  explicit JsonTable(const Design& design) : JsonTable(1 + design.columns().size()) {}
  explicit JsonTable(size_t skipped_columns) : skipped_(skipped_columns) {}

  absl::Status Begin(const std::vector<std::string>& columns) final;
  absl::Status Add(std::span<const results::Cell> row) final;

  Json Table() const { return {{"columns", columns_}, {"rows", rows_}}; }

  Json RoundedTable() const { return {{"columns", columns_}, {"rows", Rounded(rows_)}}; }
  const std::vector<Json>& rows() const { return rows_; }

 protected:
  const std::vector<std::string>& columns() const { return columns_; }
  virtual void Keep(Json row) { rows_.push_back(std::move(row)); }

 private:
  size_t skipped_;
  std::vector<std::string> columns_;
  std::vector<Json> rows_;
};

// Evenly spaced items out of any number, in bounded memory. The first is always among them.
template <typename Item>
class Thinned {
 public:
  explicit Thinned(size_t most) : most_(most) {}

  void Add(const Item& item) {
    if (seen_++ % stride_ != 0) return;
    items_.push_back(item);
    if (items_.size() <= most_) return;
    const size_t kept = (items_.size() + 1) / 2;
    for (size_t i = 1; i < kept; ++i) items_[i] = std::move(items_[2 * i]);
    items_.resize(kept);
    stride_ *= 2;
  }

  // `last` is the item that was added last, which a curve must end on.
  std::vector<Item> EndingOn(const Item& last) const {
    std::vector<Item> items = items_;
    if ((seen_ - 1) % stride_ != 0) items.push_back(last);
    return items;
  }

 private:
  size_t most_;
  int64_t seen_ = 0;
  int64_t stride_ = 1;
  std::vector<Item> items_;
};

}  // namespace deme::views
