#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/results/table.h"

namespace deme::results {

// Turns a table into CSV, and hands it on in large pieces. A text that a spreadsheet would take for
// a formula gets an apostrophe in front.
class CsvSink final : public RowSink {
 public:
  using Output = std::function<absl::Status(std::string_view)>;

  explicit CsvSink(Output output) : output_(std::move(output)) {}

  absl::Status Begin(const std::vector<std::string>& columns) override;
  absl::Status Add(std::span<const Cell> row) override;
  // Hands on what is left. Call it after the last row.
  absl::Status Flush();

 private:
  Output output_;
  std::vector<char> buffer_;
  size_t used_ = 0;
};

}  // namespace deme::results
