#pragma once

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/models/program/process.h"

namespace deme::program {

// `Process::Ask`, of a process that no other thread is using: one that is left from a question with
// the same arguments and files, or else a new one. It lasts until nobody holds those files any
// more, or it has been idle for long.
absl::StatusOr<Answer> AskAnyProcess(const Question& question, Watch& watch);

}  // namespace deme::program
