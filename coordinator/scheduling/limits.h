#pragma once

#include <cstddef>
#include <cstdint>

// The scheduler's limits and time scales. Times are in seconds. None of them affects a result.
namespace deme::limits {

inline constexpr size_t kUnfinishedJobs = 1000;
inline constexpr size_t kWorkers = 4096;
inline constexpr uint32_t kThreadsPerWorker = 4096;
inline constexpr size_t kNameBytes = 256;
inline constexpr size_t kReasonBytes = 1000;
// Of departed workers, the longest gone is forgotten first.
inline constexpr size_t kDepartedWorkers = 10000;
// A job's further workers share one entry.
inline constexpr int kWorkersPerJob = 1024;
// The history has this many of a job's retries, and of its audits, and then one for each doubling.
inline constexpr int64_t kRoutineEvents = 32;
// An idle cluster writes to the disk only this often.
inline constexpr double kIdleWorkerSaveInterval = 60;

// A block is sized to take this long, so that the cost of a message vanishes beside it...
inline constexpr double kBlockTime = 1;
// ...but shrinks to this near the end of a job, so that all workers finish together.
inline constexpr double kShortestBlockTime = 0.01;
// A block comes back after this long, finished or not. That bounds what a crash can cost.
inline constexpr double kBlockBudget = 2;

// A long round is cut into ever smaller pieces, down to this...
inline constexpr double kShortestPieceTime = 0.02;
// ...and a short one down to this for each thread that shares it, if that is less.
inline constexpr double kPieceTimePerThread = 0.001;
// Runs are spread no more finely than keeps a job's pieces per second below this.
inline constexpr double kPiecesPerSecond = 10000;
// The time between two saves of a spread run.
inline constexpr double kShortestSaveInterval = 1;
inline constexpr double kLongestSaveInterval = 4;
// A search over a program shows its generations only once they are saved.
inline constexpr double kProgramSaveInterval = 0.25;
// A job has this many such searches under way for each of its threads.
inline constexpr double kProgramSearchesPerThread = 2;
// Pieces of trainings come back less often than blocks, if their states would otherwise be more.
inline constexpr double kHeadwayBytesPerSecond = 64 << 20;

// Each thread has a next task in hand, and more blocks while they add up to less than this...
inline constexpr double kPrefetchTime = 0.1;
// ...up to this many.
inline constexpr size_t kLeasesPerThread = 32;
// A worker gets no more while its tasks that have yet to start are this large, which bounds both a
// message and the queue of them.
inline constexpr size_t kQueuedBytesPerWorker = size_t{256} << 20;
// A job makes no new tasks while this many per thread wait for a retry or an audit...
inline constexpr size_t kWaitingTasksPerThread = 4;
// ...or while this many of its large results wait to be written.
inline constexpr int kLargeResultsInHand = 8;

// A larger run would be copied too often on its way to a worker and back, so it is always spread.
inline constexpr int64_t kLargestTravellingRun = int64_t{32} << 20;
// A job spreads no further run while those that it has spread are this large.
inline constexpr int64_t kSpreadBytesPerJob = int64_t{512} << 20;
// A piece has at most this much, unless that is less than a granule...
inline constexpr int64_t kPieceBytes = int64_t{4} << 20;
// ...and a job cuts no more while those under way have this much, in all and for each thread.
inline constexpr int64_t kPieceBytesPerJob = int64_t{64} << 20;
inline constexpr int64_t kPieceBytesPerThread = int64_t{256} << 10;

// The conditions of a job advance together if there are at most this many.
inline constexpr int64_t kConditionsAbreast = 10000;
// Their settings are kept between their turns if that takes at most this much in all.
inline constexpr size_t kKeptSettingsBytes = size_t{16} << 20;

// A job is stopped if its program fails in this many runs from all over it, and succeeds in none.
inline constexpr int kScouts = 10;

// A task that is still out after this long cannot be divided, so other jobs may interrupt it.
inline constexpr double kLongTask = kBlockBudget + 0.25;
// A job whose turn has come interrupts any task once it has waited this long.
inline constexpr double kPatience = 1;
// Accounts that differ by less than this are level.
inline constexpr double kVirtualSlack = 1e-6;
// Interruptions leave a worker with at most this many started tasks for each thread...
inline constexpr size_t kStartedPerThread = 3;
// ...and this many more, of jobs that have no other there.
inline constexpr size_t kSpareStarts = 16;
// A job that has not run for this long shows as queued again.
inline constexpr double kNoticeableWait = 2.5;
// A running job that has finished nothing for this long says so.
inline constexpr double kStandstill = 5;
// A job that is stopped waits this long at most for the runs that its workers have finished. A
// program's job waits until they have answered or are lost.
inline constexpr double kWindDownTime = 1;
// A chore that has taken less than this is done by the thread that brought it about.
inline constexpr double kShortChore = 0.02;

// An idle worker repeats a running task if it would finish this many times sooner.
inline constexpr double kRepeatAdvantage = 1.5;
// With more leases than this, searches for such tasks are this far apart for each lease.
inline constexpr size_t kLeasesSearchedFreely = 256;
inline constexpr double kSearchPausePerLease = 1e-6;
// A task is overdue after twice its expected time plus this.
inline constexpr double kOverdueMargin = 0.05;

// Stands in for `task_timeout`, except for a program.
inline constexpr double kUsualTaskTimeout = 300;

// A worker stops a revoked task within this.
inline constexpr double kRevocationTime = 1;

// A worker's measured speed is forgotten after this long, so that a slow spell does not brand it.
inline constexpr double kSpeedMemory = 5;
// One task counts as at most this many times slower than its worker has been.
inline constexpr double kLargestSurprise = 3;
// A gap this long between ticks means that the coordinator stalled, not its workers.
inline constexpr double kStall = 2;

}  // namespace deme::limits
