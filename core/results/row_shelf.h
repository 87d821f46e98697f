#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "core/results/table.h"

namespace deme::results {

// Keeps rows that are made before their turn, in numbered piles. Beyond a limit they go to a
// nameless file in the folder for temporary files.
class RowShelf final : public RowSink {
 public:
  // Memory holds about as many bytes as `held_rows` wide rows would take.
  RowShelf(int piles, int64_t held_rows);

  absl::Status Begin(const std::vector<std::string>& /*columns*/) override {
    return absl::OkStatus();
  }
  absl::Status Add(std::span<const Cell> row) override;
  // Puts the rows added since the last call on top of `pile`.
  absl::Status PutAway(int pile);
  // Gives `sink` a pile's rows in the order in which they came.
  absl::Status TakeOut(int pile, RowSink& sink);

 private:
  // Counting the file's bytes, and then those in memory.
  struct Extent {
    int64_t offset;
    int64_t size;
  };

  absl::Status MoveToFile();

  std::vector<std::vector<Extent>> piles_;
  int64_t held_bytes_;
  std::fstream file_;
  int64_t in_file_ = 0;
  std::string in_memory_;
  int64_t put_away_ = 0;
  size_t columns_ = 0;
};

}  // namespace deme::results
