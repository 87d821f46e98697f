#pragma once

// How a run ends: who its champion is, and what that is worth.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/models/creatures/evolution/exams.h"
#include "core/population/run.h"

namespace deme::evolution {

// Whether a creature's trials differ by noise or by a task's draws.
bool HasLuck(const v1::Evolution& settings);

// Whether a search's own scores can mislead: by luck, or because it gives trials up.
bool NeedsFreshTrials(const v1::Evolution& settings);

// The generation in which it was born.
uint32_t BirthOf(const population::Individual& individual, const v1::Evolution& settings);

// An exam's `kind` also holds the generation of a `kFault`.
inline ExamKind KindOf(uint64_t code) { return static_cast<ExamKind>(code & 0xff); }
inline uint32_t GenerationOf(uint64_t code) { return static_cast<uint32_t>(code >> 8); }

// What follows from the exams of a run that has ended. It plays no trial.
class Finals {
 public:
  // All must outlive this.
  Finals(const v1::Evolution& settings, const Physics& physics, const population::Run& run);

  // None once they are over, which the rest require.
  std::vector<population::Exam> NextRound(const population::Problem& problem);

  // Of those who pass their checks, or else of all: the one with the fewest invalid trials, then
  // the one that gets furthest, and then the first. Nobody if no trial was valid.
  population::Champion Winner() const;
  // What its exams have found out about the winner or the first champion.
  v1::EvolutionRecord::Champion FindingsOn(const population::Champion& champion) const;
  // Of the search and its finals.
  population::Champion BestEpisode() const;
  // Empty unless the rules gave no number.
  std::string Fault() const;

 private:
  using Entrant = population::Champion;
  using Standing = std::tuple<bool, uint32_t, double>;

  const v1::ExamVerdict* Find(const Entrant& entrant, ExamKind kind) const;
  // False if it has been set before.
  bool Set(const Entrant& entrant, ExamKind kind);
  // The lowest wins. Nothing for one who lacks an exam.
  std::optional<Standing> StandingOf(const Entrant& entrant) const;
  void SetFinal();
  void CheckRivals();
  void SetRunoff();
  void SetFreshTrials(const Entrant& champion);
  void LookForFault(const population::Problem& problem);

  const v1::Evolution& settings_;
  const Physics& physics_;
  const population::Run& run_;
  // Whether `finalists_` meet in fresh trials; otherwise there is just the best of the search.
  bool has_final_;
  // Whether, without that, the best by their checks have met in fresh trials.
  bool has_runoff_ = false;
  std::vector<Entrant> finalists_;
  std::vector<Entrant> shortlist_;
  // By genome, so that it does not matter whether the run has been stored in between.
  std::map<std::pair<std::string_view, ExamKind>, v1::ExamVerdict> verdicts_;
  std::vector<population::Exam> round_;
};

}  // namespace deme::evolution
