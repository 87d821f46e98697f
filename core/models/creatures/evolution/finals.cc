#include "core/models/creatures/evolution/finals.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

using enum ExamKind;

// Where no finalist passes its checks, this many of the shortlist who do take their places.
constexpr int kStandIns = 3;
// Rivals of the leader who are checked in one round.
constexpr int64_t kRivalsAtOnce = 8;
constexpr size_t kRunoffEntrants = 5;

population::Champion EntrantOf(const search::Member& member, const v1::Evolution& settings) {
  return {std::static_pointer_cast<population::Individual>(member.genotype), member.fitness,
          BirthOf(population::Individual::Of(member), settings)};
}

}  // namespace

uint32_t BirthOf(const population::Individual& individual, const v1::Evolution& settings) {
  return static_cast<uint32_t>(individual.pedigree().id /
                               (int64_t{settings.islands()} * PopulationOf(settings)));
}

bool HasLuck(const v1::Evolution& settings) {
  const v1::Evolution::Noise& noise = settings.noise();
  const gym::Task* task = gym::FindTask(settings.task());
  return settings.trials() > 1 || noise.sensors() > 0 || noise.muscles() > 0 || noise.start() > 0 ||
         (settings.checks() && task != nullptr && task->draws());
}

bool NeedsFreshTrials(const v1::Evolution& settings) {
  const bool gives_up = settings.give_up().after() > 0 || settings.give_up().on_penetration();
  return HasLuck(settings) || gives_up || Codesigns(settings);
}

Finals::Finals(const v1::Evolution& settings, const Physics& physics, const population::Run& run)
    : settings_(settings),
      physics_(physics),
      run_(run),
      has_final_(NeedsFreshTrials(settings)),
      shortlist_(run.Shortlist()) {
  for (const population::Exam& exam : run.exams()) {
    // `CheckVerdict` has parsed those from outside.
    std::ignore = verdicts_[{exam.entrant.individual->genome(), KindOf(exam.kind)}].ParseFromString(
        exam.verdict);
    has_runoff_ = has_runoff_ || (!has_final_ && KindOf(exam.kind) == kFinal);
  }
  if (!run.champions().best.individual) return;
  finalists_ = {run.champions().best};
  if (!has_final_) return;
  // The luckiest trial of all says little, so its creature meets the best of the last generation.
  const std::vector<search::Member> members = run.Members();
  for (const uint32_t index :
       search::Ranking(members, search::Settings().invalid_merit).BestFirst(settings.finalists())) {
    if (!members[index].valid()) break;
    finalists_.push_back(EntrantOf(members[index], settings));
  }
}

const v1::ExamVerdict* Finals::Find(const Entrant& entrant, ExamKind kind) const {
  const auto found = verdicts_.find({entrant.individual->genome(), kind});
  return found == verdicts_.end() ? nullptr : &found->second;
}

bool Finals::Set(const Entrant& entrant, ExamKind kind) {
  const auto is_same = [&](const population::Exam& exam) {
    return KindOf(exam.kind) == kind &&
           exam.entrant.individual->genome() == entrant.individual->genome();
  };
  if (Find(entrant, kind) != nullptr || std::ranges::any_of(round_, is_same)) return false;
  round_.push_back({entrant, static_cast<uint64_t>(kind) |
                                 (kind == kFault ? uint64_t{entrant.generation} << 8 : 0)});
  return true;
}

std::optional<Finals::Standing> Finals::StandingOf(const Entrant& entrant) const {
  const v1::ExamVerdict* checks = Find(entrant, kChecks);
  const v1::ExamVerdict* scored = has_final_ || has_runoff_ ? Find(entrant, kFinal) : checks;
  if (scored == nullptr || (settings_.checks() && checks == nullptr)) return std::nullopt;
  // The best of trained policies are often lucky too, and to pass them over would crown an early
  // one. Their merit owes nothing to luck or to penetration as it is.
  const bool fails = settings_.checks() && checks->fails_checks() && !UsesPpo(settings_);
  return Standing(fails, scored->invalid_trials(),
                  -(fails ? std::min(scored->merit(), checks->merit()) : scored->merit()));
}

population::Champion Finals::Winner() const {
  Entrant winner;
  std::optional<Standing> best;
  for (const auto* entrants : {&finalists_, &shortlist_}) {
    for (const Entrant& entrant : *entrants) {
      const std::optional<Standing> standing = StandingOf(entrant);
      if (standing && (!best || standing < best))
        std::tie(winner, best) = std::pair(entrant, standing);
    }
  }
  return winner;
}

void Finals::SetFinal() {
  for (const Entrant& finalist : finalists_) {
    Set(finalist, kFinal);
    if (settings_.checks()) Set(finalist, kChecks);
  }
  if (!round_.empty() || !std::get<bool>(*StandingOf(Winner()))) return;
  int stand_ins = 0;
  for (const Entrant& entrant : shortlist_) {
    Set(entrant, kChecks);
    const v1::ExamVerdict* checks = Find(entrant, kChecks);
    if (checks != nullptr && !checks->fails_checks() && ++stand_ins <= kStandIns)
      Set(entrant, kFinal);
  }
}

// Down the shortlist, as long as somebody has scored more in the search than a sound leader is
// worth.
void Finals::CheckRivals() {
  const Entrant leader = Winner();
  if (!leader.individual) Set(finalists_.front(), kChecks);
  const v1::ExamVerdict* checks = leader.individual ? Find(leader, kChecks) : nullptr;
  const double bar = checks == nullptr || checks->fails_checks() ? -HUGE_VAL : checks->merit();
  // One lane of the first round is the first champion's.
  const int64_t lanes = physics_.traits().lanes;
  const int64_t room = checks == nullptr ? lanes - 1 : std::max(lanes, kRivalsAtOnce);
  for (const Entrant& rival : shortlist_) {
    if (std::ssize(round_) < room && rival.fitness > bar) Set(rival, kChecks);
  }
}

// The policies of one training are much alike, and the few episodes of a check cannot tell which is
// the best of them where chaos has a part.
void Finals::SetRunoff() {
  if (!UsesPpo(settings_) || !Find(Winner(), kChecks)->is_chaotic()) return;
  std::vector<Entrant> checked = shortlist_;
  std::erase_if(checked, [&](const Entrant& entrant) { return !StandingOf(entrant); });
  std::ranges::stable_sort(checked, {},
                           [&](const Entrant& entrant) { return StandingOf(entrant); });
  checked.resize(checked.size() > 1 ? std::min(checked.size(), kRunoffEntrants) : 0);
  for (const Entrant& entrant : checked) Set(entrant, kFinal);
}

void Finals::SetFreshTrials(const Entrant& champion) {
  if (Set(champion, kChecks)) return;
  const v1::ExamVerdict* checks = Find(champion, kChecks);
  if (checks == nullptr) return;
  const bool is_chaotic = Codesigns(settings_) || (settings_.checks() && checks->is_chaotic());
  if (is_chaotic && !DrawsLots(settings_, physics_.setup())) {
    Set(champion, kFreshNudged);
  } else if (has_final_) {
    Set(champion, kFresh);
  }
}

// An archive holds no invalid creature, so a run without a valid one goes by its first founder.
void Finals::LookForFault(const population::Problem& problem) {
  const std::vector<search::Member> members = run_.Members();
  const auto invalid = std::ranges::find(members, false, &search::Member::valid);
  if (invalid != members.end()) {
    Set(EntrantOf(*invalid, settings_), kFault);
  } else if (finalists_.empty()) {
    Set({std::make_shared<population::Individual>(problem.Founder({run_.seed()}),
                                                  population::Lineage())},
        kFault);
  }
}

std::vector<population::Exam> Finals::NextRound(const population::Problem& problem) {
  if (!finalists_.empty()) {
    if (has_final_) {
      SetFinal();
    } else if (!has_runoff_) {
      CheckRivals();
      if (round_.empty()) SetRunoff();
    }
    if (round_.empty()) SetFreshTrials(Winner());
  }
  if (const Entrant first = run_.champions().first; first.individual) SetFreshTrials(first);
  if (HasRules(settings_)) LookForFault(problem);
  // Those of one kind then share their lanes.
  std::ranges::stable_sort(round_, {}, &population::Exam::kind);
  return std::move(round_);
}

v1::EvolutionRecord::Champion Finals::FindingsOn(const Entrant& champion) const {
  const v1::ExamVerdict& checks = *Find(champion, kChecks);
  v1::EvolutionRecord::Champion findings = checks.findings();
  const v1::ExamVerdict* nudged = Find(champion, kFreshNudged);
  const v1::ExamVerdict* fresh = nudged != nullptr ? nudged : Find(champion, kFresh);
  if (fresh != nullptr) {
    findings.clear_measures();
    findings.MergeFrom(fresh->findings());
  } else {
    findings.clear_noiseless_fitness();
  }
  if (nudged != nullptr) findings.set_from_nudged_starts(true);
  if (!settings_.checks()) {
    findings.clear_fresh_trials();
  } else if (checks.fails_checks() && !settings_.has_task()) {
    findings.set_checked_fitness(
        static_cast<float>(std::min(checks.merit(), fresh != nullptr ? fresh->merit() : HUGE_VAL)));
  }
  return findings;
}

population::Champion Finals::BestEpisode() const {
  Entrant best = run_.peak();
  for (const population::Exam& exam : run_.exams()) {
    const v1::ExamVerdict& verdict = *Find(exam.entrant, KindOf(exam.kind));
    if (verdict.has_episode_score() && (!best.individual || verdict.episode_score() > best.fitness))
      best = {exam.entrant.individual, verdict.episode_score(), exam.entrant.generation,
              verdict.episode_trial()};
  }
  return best;
}

std::string Finals::Fault() const {
  for (const auto& [exam, verdict] : verdicts_) {
    if (!verdict.fault().empty()) return verdict.fault();
  }
  return "";
}

}  // namespace deme::evolution
