#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/results/reader.h"
#include "core/views/json.h"

namespace deme::views {

// Counts failures by their cause, whichever worker met it. If there are many causes, those that
// differ only in their numbers count as one.
class Causes {
 public:
  void Add(const std::string& text, int64_t condition, int64_t replicate);
  // The most frequent comes first. A cause of null stands for those beyond `kMaxCauses`.
  Json List() const;

 private:
  struct Cause {
    std::string text;
    // Of the first.
    int64_t replicate = 0;
    // The first few.
    std::vector<int64_t> conditions;
    int64_t count = 1;
    // Whether `text` is only an example.
    bool varies = false;
    // Which it is known by.
    std::string key;
  };

  void Merge(Cause cause);

  std::vector<Cause> causes_;
  bool ignores_numbers_ = false;
  int64_t others_ = 0;
};

// Finds the runs that have failed, and the candidates of searches that have.
class FailureReader final : public results::Reader {
 public:
  absl::Status AddBlock(const results::Condition& condition,
                        const results::StoredBlock& block) override;

  Json View() const { return {{"runs", runs_.List()}, {"candidates", candidates_.List()}}; }

 private:
  Causes runs_;
  Causes candidates_;
};

}  // namespace deme::views
