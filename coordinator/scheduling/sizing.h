#pragma once

#include <cstdint>

#include "core/model/simulator.h"

// How large a task should be. These choices change the time that a job takes, never its results.
namespace deme {

// What a job can expect of the cluster at present.
struct Share {
  double threads = 0;
  // Whether other jobs keep the rest busy, so that a task must expect to queue.
  bool contended = false;
};

struct Timing {
  // Of one step of one run on a typical thread; 0 if unknown.
  double step_seconds = 0;
  // The speed of the worker in question against a typical one.
  double relative_rate = 1;
  double latency = 0;
};

// Runs for a new block, given how many wait in the whole job.
int64_t RunsPerBlock(const RunShape& shape, const Timing& timing, const Share& share,
                     int64_t waiting_runs);

// The most runs to take from `waiting` if its condition is to keep abreast of the others.
int64_t RunsAbreast(const RunShape& shape, const Timing& timing, const v1::Block& waiting);

// Whether its runs are too large to leave the coordinator, and so are spread even over one thread.
bool MustSpread(const RunShape& shape);

// How many threads should share each round of a run; 1 means that one worker should take whole
// stretches instead.
double ThreadsPerRound(const RunShape& shape, const Timing& timing, const Share& share,
                       int64_t unsettled_runs);

// Items for a worker's next piece; 0 if it is so slow that the round is quicker without it.
int64_t ItemsPerPiece(const RunShape& shape, const Timing& timing, double threads,
                      int64_t round_items, int64_t uncut_items);

// Likewise for trainings, which pause, and so suit any worker. `item_seconds` is 0 if unknown.
int64_t TrainingsPerPiece(const RunShape& shape, double item_seconds, double threads,
                          int64_t uncut_items);
// After how long such a piece comes back.
double TrainingBudget(const RunShape& shape, const Share& share, int64_t items);

// How long a spread run may go unsaved.
double SaveInterval(const RunShape& shape, const Timing& timing);

}  // namespace deme
