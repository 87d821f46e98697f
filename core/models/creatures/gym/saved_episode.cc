// An episode between two steps, as a heading, little-endian doubles and the name of its ending.

#include <algorithm>
#include <array>
#include <utility>

#include "core/math/course_hash.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::gym {
namespace {

constexpr char kSavedEpisodeVersion = 1;

struct Moment {
  State state;
  Referee::Memory memory;
  Outcome outcome;
  Vector travel;
  // The whole numbers.
  double steps = 0;
  double goal = 0;
  double observed_goal = 0;
};

// Calls `visit` with each number that is saved, in their order.
template <typename Visit>
void ForEachNumber(const Mesh& mesh, Moment& moment, Visit visit) {
  auto& [state, memory, outcome, travel, steps, goal, observed_goal] = moment;
  for (double* number :
       {&steps, &goal, &observed_goal, &memory.no_number, &outcome.score,
        &outcome.score_after_deep_penetration, &state.deepest_penetration, &travel.x, &travel.y}) {
    visit(*number);
  }
  for (double& value : memory.values) visit(value);
  for (const Part& part : mesh.parts) {
    for (int i = part.points.begin; part.moves && i < part.points.end; ++i) {
      for (Vector* v : {&state.positions[i], &state.earlier_positions[i], &state.velocities[i]}) {
        visit(v->x);
        visit(v->y);
      }
    }
  }
}

bool IsCount(double number) { return number >= 0 && number <= 0x1p30; }

}  // namespace

// The version, and a hash of what the episode started from.
std::string Episode::SavedHeading() const {
  CourseHash hash;
  hash.Add(scene_->rulebook().program.first_values());
  hash.Add(draws_);
  std::vector<double> shapes;
  for (const Vector point : mesh().start) shapes.insert(shapes.end(), {point.x, point.y});
  for (const Cell& cell : mesh().cells) shapes.push_back(static_cast<int>(cell.material));
  hash.Add(shapes);
  return kSavedEpisodeVersion + std::string(hash.bytes());
}

std::string Episode::Save() const {
  const Referee::Memory& memory = referee_.memory();
  Moment moment{state(), memory, outcome_, travel_};
  moment.steps = outcome_.steps;
  moment.goal = memory.goal;
  moment.observed_goal = memory.observed_goal;
  std::string bytes = SavedHeading();
  ForEachNumber(mesh(), moment, [&](const double& number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  });
  return bytes + outcome_.ending.name;
}

bool Episode::Restore(const Scene& scene, const Grid& body, const Start& start,
                      std::string_view saved) {
  const StandardFloatMode mode;
  Reset(scene, body, start);
  const std::string heading = SavedHeading();
  if (!saved.starts_with(heading)) return false;
  saved.remove_prefix(heading.size());
  Moment moment{state(), referee_.memory()};
  bool is_whole = true;
  ForEachNumber(mesh(), moment, [&](double& number) {
    is_whole = is_whole && saved.size() >= sizeof number;
    if (is_whole) saved.remove_prefix(saved.copy(reinterpret_cast<char*>(&number), sizeof number));
  });
  auto& [then, memory, outcome, travel, steps, goal, observed_goal] = moment;
  outcome.ending = {std::string(saved)};
  const auto& ends = scene.rulebook().ends;
  const std::array common = {Ending::kNo, Ending::kStepLimit, Ending::kCollapsed, Ending::kDiverged,
                             Ending::kNoNumber};
  const bool is_ending = std::ranges::count(common, outcome.ending) > 0 ||
                         std::ranges::count(ends, outcome.ending, &Rulebook::End::ending) > 0;
  if (!is_whole || !is_ending || !IsCount(steps) || !IsCount(goal) || !IsCount(observed_goal) ||
      memory.values[formula::Program::kStep] != steps || !AreBounded(then.positions) ||
      !AreBounded(then.earlier_positions) || !AreBounded(then.velocities) ||
      !AreBounded({&travel, 1})) {
    return false;
  }
  memory.goal = static_cast<int>(goal);
  memory.observed_goal = static_cast<int>(observed_goal);
  if (!referee_.Restore(std::move(memory))) return false;
  simulator_.Restore(then);
  outcome.steps = static_cast<int>(steps);
  outcome.deepest_penetration = then.deepest_penetration;
  outcome_ = outcome;
  travel_ = travel;
  return true;
}

}  // namespace deme::gym
