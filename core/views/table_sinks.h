#pragma once

#include <cstdint>
#include <deque>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/results/table.h"
#include "core/views/json.h"

namespace deme::views {

// Gathers a table as {"columns": [...], "rows": [[...], ...]}.
class JsonTable : public results::RowSink {
 public:
  // Leaves out that many columns at the left: those that name the condition.
  explicit JsonTable(size_t skipped_columns) : skipped_(skipped_columns) {}

  absl::Status Begin(const std::vector<std::string>& columns) final;
  absl::Status Add(std::span<const results::Cell> row) final;

  Json Table() const { return {{"columns", columns_}, {"rows", rows_}}; }

 protected:
  virtual void Keep(Json row) { rows_.push_back(std::move(row)); }
  // With numbers rounded, for drawing.
  Json RoundedTable(std::vector<Json> rows) const;
  const std::vector<Json>& rows() const { return rows_; }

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

// Gathers summary.csv of one condition, whose rows come in groups with the same step.
class CurveTable final : public JsonTable {
 public:
  CurveTable(size_t skipped_columns, size_t rows_per_step);

  Json Whole() const;
  // The last `kRecentSteps` in full; null if the curve is no longer than that.
  Json Recent() const;

 private:
  using Step = std::vector<Json>;

  void Keep(Json row) override;
  template <typename Steps>
  Json Joined(const Steps& steps) const;

  size_t rows_per_step_;
  Step step_;
  Thinned<Step> whole_;
  std::deque<Step> recent_;
};

// Gathers extinction.csv of one condition, thinning each species' curve by itself.
class ExtinctionTable final : public JsonTable {
 public:
  using JsonTable::JsonTable;

  Json Curves() const;
};

}  // namespace deme::views
