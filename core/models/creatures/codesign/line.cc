#include "core/models/creatures/codesign/line.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/ppo/pool.h"

namespace deme::codesign {
namespace {

// With fewer turns, too few are left for the line's own body to compare with.
constexpr uint32_t kLeastTurnsForVariants = 5;
constexpr double kShareOfVariants = 0.45;
constexpr double kTurnsOfProof = 4;

// In standard errors. What a crippled body has learned would mislead the others.
constexpr double kLeadToWin = 1.2;
constexpr double kLeadToStay = -0.5;
constexpr double kLeadToTeach = -3;

// For a mean that follows the last few values.
void AddRecent(double value, double memory, Tally& tally) {
  tally.Forget(memory);
  tally.Add(value);
}

}  // namespace

Line::Line(Design design, ppo::Agent agent, bool is_newcomer)
    : design_(std::move(design)),
      agent_(std::move(agent)),
      is_newcomer_(is_newcomer),
      velocity_(agent_.parameters.size()) {}

std::vector<Design> Line::Plan(uint32_t turns, bool evolves_body, Random& random) {
  const size_t places = evolves_body && turns >= kLeastTurnsForVariants
                            ? static_cast<size_t>(turns * kShareOfVariants)
                            : 0;
  std::ranges::stable_sort(variants_, std::greater(),
                           [&](const Variant& one) { return Certainty(one); });
  std::vector<gym::Grid> bodies;
  for (size_t i = 0; bodies.size() < places; ++i) {
    if (i == variants_.size()) AddVariant(random);
    bodies.insert(bodies.end(),
                  std::min<size_t>(variants_[i].lead.mean > 0 ? 2 : 1, places - bodies.size()),
                  variants_[i].body);
  }
  bodies.resize(turns, design_.body);
  std::vector<Design> designs;
  for (gym::Grid& body : bodies) designs.push_back({std::move(body), design_.routine});
  return designs;
}

// The line's own body has no muscle where the variant has a new one, so it is not affected.
void Line::AddVariant(Random& random) {
  Design changed = design_;
  do ChangeCell(random, changed);
  while (random.Chance(0.2));
  for (size_t cell = 0; cell < changed.body.cells.size(); ++cell) {
    if (IsMuscle(design_.body.cells[cell]) || !IsMuscle(changed.body.cells[cell])) continue;
    const size_t model = NeighbouringMuscle(design_.body, cell, random);
    CopyOutput(model, cell, agent_);
    for (ppo::Routine::Act& act : design_.routine.acts) act.waves[cell] = act.waves[model];
  }
  variants_.push_back({std::move(changed.body)});
}

double Line::Certainty(const Variant& variant) const {
  return variant.lead.mean * std::sqrt(variant.lead.count / (variance_.mean + 1e-12));
}

void Line::Learn(std::vector<Lesson> lessons) {
  Tally own;
  Tally hopes;
  for (const auto& [body, slip] : lessons) {
    if (body != design_.body || slip.score.count == 0) continue;
    own.Add(slip.score.mean);
    // One that sometimes gets far will learn to do so often.
    const double spread = std::min(std::sqrt(slip.score.variance), std::abs(slip.score.mean));
    hopes.Add(slip.score.mean + (1 - slip.teaching.caution) * spread);
  }
  if (hopes.count > 0) AddRecent(hopes.mean, 1, score_);
  if (own.count > 1) AddRecent(own.variance * own.count / (own.count - 1), 5, variance_);

  std::vector<ppo::Agent> copies;
  for (Lesson& lesson : lessons) {
    const auto variant = std::ranges::find(variants_, lesson.body, &Variant::body);
    if (lesson.body != design_.body && variant != variants_.end() && lesson.slip.score.count > 0 &&
        own.count > 0) {
      variant->lead.Add(lesson.slip.score.mean - own.mean);
      if (Certainty(*variant) < kLeadToTeach) continue;
    }
    copies.push_back(*std::move(lesson.slip.agent));
  }
  if (!copies.empty()) Pool(copies, agent_, velocity_);
  JudgeVariants();
}

void Line::NoteExam(const Tally& score) {
  // An invalid episode would outweigh all other exams for good.
  if (std::sqrt(score.variance) + std::abs(score.mean) < std::sqrt(ppo::kLargestSignal))
    AddRecent(score.mean, 4, exams_);
}

void Line::JudgeVariants() {
  std::erase_if(variants_, [&](const Variant& one) {
    return one.body == design_.body || one.lead.count == 0 || Certainty(one) < kLeadToStay ||
           one.lead.count > 3 * kTurnsOfProof;
  });
  const auto proof = [&](const Variant& one) {
    return one.lead.count < kTurnsOfProof ? 0 : Certainty(one);
  };
  const auto best = std::ranges::max_element(variants_, {}, proof);
  if (best == variants_.end() || proof(*best) < kLeadToWin) return;
  // The other changes may be good beside this one, and must show that anew.
  const gym::Grid before = std::exchange(design_.body, best->body);
  for (Variant& variant : variants_) {
    for (size_t cell = 0; cell < before.cells.size(); ++cell) {
      if (variant.body.cells[cell] == before.cells[cell])
        variant.body.cells[cell] = design_.body.cells[cell];
    }
    variant.lead.Forget(1);
  }
  std::erase_if(variants_,
                [&](const Variant& one) { return one.body == design_.body || !IsBody(one.body); });
}

void Line::Write(ppo::Writer& writer) const {
  writer.Many(design_.body.cells);
  writer.Many(design_.routine.Numbers());
  TransferAgent(writer, agent_);
  writer.One(static_cast<uint8_t>(is_newcomer_));
  writer.Many(velocity_);
  writer.One(score_);
  writer.One(exams_);
  writer.One(variance_);
  writer.One(static_cast<uint8_t>(variants_.size()));
  for (const Variant& variant : variants_) {
    writer.Many(variant.body.cells);
    writer.One(variant.lead);
  }
}

bool Line::Read(ppo::Reader& reader) {
  const auto read_body = [&](gym::Grid& body) {
    reader.Many(body.cells);
    reader.Require(std::ranges::max(body.cells) < gym::Material::kFixed && IsBody(body));
  };
  const auto read_tally = [&](Tally& tally) {
    reader.One(tally);
    reader.Require(tally.IsSound());
  };
  const size_t cells = agent_.layout.cells();
  std::vector<float> routine(ppo::Routine::Size(cells));
  read_body(design_.body);
  reader.Many(routine);
  TransferAgent(reader, agent_);
  uint8_t is_newcomer = 0;
  reader.One(is_newcomer);
  is_newcomer_ = is_newcomer != 0;
  reader.Many(velocity_);
  read_tally(score_);
  read_tally(exams_);
  read_tally(variance_);
  uint8_t variants = 0;
  reader.One(variants);
  variants_.assign(variants, {design_.body});
  for (Variant& variant : variants_) {
    read_body(variant.body);
    read_tally(variant.lead);
  }
  if (!reader.fits() || !IsSound(agent_) || variance_.mean < 0 ||
      !ppo::Routine::IsSound(cells, routine) || !ppo::AreWithin(routine, ppo::kLargestWeight) ||
      !ppo::AreWithin(velocity_, ppo::kLargestWeight)) {
    return false;
  }
  design_.routine = ppo::Routine::In(cells, routine);
  return true;
}

}  // namespace deme::codesign
