#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/reader.h"

namespace deme {

// The callbacks run on the reading thread, in order of condition and replicate.
struct RecomputationPlan {
  int threads = 1;
  // Without this, all runs are computed. With it, only those that it picks are, and only their
  // hashes are compared.
  std::function<bool()> pick_next_run;
  // Takes each computed run: whether its hash is the stored one.
  std::function<void(int64_t condition, int64_t replicate, bool same)> on_run;
  // Takes a block that has the right hashes, but has recorded something else.
  std::function<void(const v1::Block&)> on_wrong_record;
};

// A reader of `stored` that computes its runs again on several threads, a stretch at a time. It
// passes over failed runs, which may have had causes outside the model, and keeps a reference to
// `design` and `stored`.
std::unique_ptr<results::Reader> Recomputation(const Design& design, const StretchSource& stored,
                                               RecomputationPlan plan);

}  // namespace deme
