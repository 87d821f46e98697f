#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/overview.h"
#include "core/results/tables.h"

namespace deme::results {

// Cells by column, as CSV spells them.
using TextRow = std::map<std::string, std::string>;

// An experiment's results in memory, computed by the real models.
class StoredJob final : public StretchSource {
 public:
  // With `grouping` 0, each run is one stretch. Any other value seeds a random division into blocks
  // and stretches.
  explicit StoredJob(const std::string& experiment, uint64_t grouping = 0);

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override;

  // In a job of `grouping` 0, and its first condition: cuts a run short before `end_step`, which
  // may be 0, and lets it fail there if there is a `failure`.
  void Interrupt(int64_t replicate, int64_t end_step, const std::string& failure = "");

  // For a job of one run: cuts it short likewise, with a stretch for each step.
  void InterruptInSteps(int64_t end_step);

  const Design& design() const { return design_; }
  std::vector<v1::Stretch>& stretches() { return stretches_; }

  std::string Csv(const std::string& table, TableOptions options = {}) const;
  // Those that have all the cells of `filter`.
  std::vector<TextRow> Rows(const std::string& table, const TextRow& filter = {},
                            TableOptions options = {}) const;
  // Exactly one row must match.
  TextRow Row(const std::string& table, const TextRow& filter) const;
  Overview Summarise() const;

 private:
  v1::Stretch Advance(const v1::Stretch& before, int64_t end_step) const;

  Design design_;
  std::vector<v1::Stretch> stretches_;
};

// The cells of `column` that are not missing.
std::vector<double> Numbers(const std::vector<TextRow>& rows, const std::string& column);

}  // namespace deme::results
