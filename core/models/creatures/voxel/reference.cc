#include "core/models/creatures/voxel/reference.h"

namespace deme::voxel {
namespace {

constexpr int kNone = -1;

float Cubic(const std::array<float, 4>& terms, float x) {
  return ((terms[0] * x + terms[1]) * x + terms[2]) * x + terms[3];
}

std::vector<float> Layer(int units, std::span<const float> weights, std::span<const float> inputs) {
  std::vector<float> outputs(units);
  for (float& output : outputs) {
    float sum = weights[inputs.size()];
    for (size_t i = 0; i < inputs.size(); ++i) sum += weights[i] * inputs[i];
    output = Tanh(sum);
    weights = weights.subspan(inputs.size() + 1);
  }
  return outputs;
}

}  // namespace

float Tanh(float x) {
  // A sum that has overflowed into NaN counts as the upper limit.
  x = std::max(x < kTanhLimit ? x : kTanhLimit, -kTanhLimit);
  return x * Cubic(kTanhNumerator, x * x) / Cubic(kTanhDenominator, x * x);
}

std::vector<float> Think(const BrainShape& shape, std::span<const float> weights,
                         std::span<const float> inputs) {
  return Layer(shape.outputs, weights.subspan(shape.hidden_weights()),
               Layer(shape.hidden_units, weights, inputs));
}

SoftBody::SoftBody(const StepConstants& rules, const Ground* ground, const Body& body)
    : rules_(rules), ground_(ground) {
  const int stride = body.width + 1;
  const int count = stride * (body.height + 1);
  masses_.resize(count);
  forces_.resize(count);
  right_springs_.resize(count, kNone);
  down_springs_.resize(count, kNone);
  const Point start = StartOf(body, ground);
  for (int corner = 0; corner < count; ++corner) {
    const int row = corner / stride;
    const int column = corner % stride;
    if (!HasCorner(body, row, column)) continue;
    corners_.push_back(corner);
    masses_[corner].position = start + Point{static_cast<float>(column), static_cast<float>(-row)};
    AddEdge(body, row, column, /*horizontal=*/true);
    AddEdge(body, row, column, /*horizontal=*/false);
    if (body.at(row, column) == Material::kEmpty) continue;
    const int below = corner + stride;
    const float stiffness = rules.DiagonalStiffness(body.at(row, column));
    cells_.push_back({{corner, below, below + 1, corner + 1}, static_cast<int>(springs_.size())});
    springs_.push_back({corner, below + 1, stiffness, std::sqrt(2.0F)});
    springs_.push_back({below, corner + 1, stiffness, std::sqrt(2.0F)});
  }
}

// Adds the top or the left edge of the cell at this row and column, if the body has it.
void SoftBody::AddEdge(const Body& body, int row, int column, bool horizontal) {
  const Material own = body.at(row, column);
  const Material other = horizontal ? body.at(row - 1, column) : body.at(row, column - 1);
  const Material driver = horizontal ? Material::kHorizontalMuscle : Material::kVerticalMuscle;
  const EdgeRule edge = rules_.Edge(other, own, driver);
  if (!edge.exists) return;

  const int from = row * (body.width + 1) + column;
  const int to = from + (horizontal ? 1 : body.width + 1);
  const int cell = row * body.width + column;
  (horizontal ? right_springs_ : down_springs_)[from] = static_cast<int>(springs_.size());
  Spring& spring = springs_.emplace_back(Spring{from, to, edge.stiffness});
  if (other == driver) spring.muscles.push_back(cell - (horizontal ? body.width : 1));
  if (own == driver) spring.muscles.push_back(cell);

  if ((horizontal ? own : other) == Material::kEmpty) outline_.push_back({from, to});
  if ((horizontal ? other : own) == Material::kEmpty) outline_.push_back({to, from});
}

float SoftBody::DiagonalRest(const Cell& cell) const {
  const auto [top_left, bottom_left, bottom_right, top_right] = cell.corners;
  const auto mean = [&](int a, int b) { return (springs_[a].rest + springs_[b].rest) / 2; };
  return Length({mean(right_springs_[top_left], right_springs_[bottom_left]),
                 mean(down_springs_[top_left], down_springs_[top_right])});
}

void SoftBody::Actuate(std::span<const float> commands) {
  std::vector<float> before;
  if (rules_.objective == Objective::kEfficiency) {
    for (const Spring& spring : springs_) before.push_back(spring.rest);
  }
  for (Spring& spring : springs_) {
    if (spring.muscles.empty()) continue;
    float sum = 0;
    for (const int cell : spring.muscles) {
      sum += rules_.middle_length + rules_.length_swing * commands[cell];
    }
    spring.rest = sum / static_cast<float>(spring.muscles.size());
  }
  for (const Cell& cell : cells_) {
    springs_[cell.diagonals].rest = springs_[cell.diagonals + 1].rest = DiagonalRest(cell);
  }
  // Muscles pay for the energy that they put into a spring, and get nothing back.
  work_ = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    const Spring& spring = springs_[i];
    const float length = Length(Span(spring.from, spring.to));
    const float was = length - before[i];
    const float is = length - spring.rest;
    work_ += spring.stiffness * std::max(is * is - was * was, 0.0F);
  }
}

void SoftBody::Step() {
  std::ranges::fill(forces_, Point{});
  for (const Spring& spring : springs_) {
    // Hooke's law and damping along the spring, arranged so that the one division need not wait
    // for the square root.
    const Point span = Span(spring.from, spring.to);
    const Point parting = masses_[spring.to].velocity - masses_[spring.from].velocity;
    const float square = Dot(span, span);
    const float damping = rules_.damping * Dot(span, parting);
    const float preload = spring.stiffness * spring.rest * std::sqrt(square);
    const Point force = span * (spring.stiffness + (damping - preload) * (1 / square));
    forces_[spring.from] += force;
    forces_[spring.to] -= force;
  }
  for (const int corner : corners_) {
    masses_[corner].velocity += forces_[corner];
    masses_[corner].velocity.y -= rules_.gravity;
    if (ground_ == nullptr) MoveOnFloor(masses_[corner]);
  }
  if (ground_ != nullptr) MoveOnGround();
}

void SoftBody::MoveOnFloor(Mass& mass) const {
  mass.position.y += mass.velocity.y;
  if (mass.position.y < 0) {
    // The impulse that ends the step on the floor also bounds friction's.
    const float impulse = -mass.position.y;
    const float grip = rules_.friction * impulse;
    mass.position.y = 0;
    mass.velocity.y += impulse;
    mass.velocity.x -= std::clamp(mass.velocity.x, -grip, grip);
  }
  mass.position.x += mass.velocity.x;
}

void SoftBody::MoveOnGround() {
  for (const int corner : corners_) {
    Mass& mass = masses_[corner];
    mass.velocity = {std::clamp(mass.velocity.x, -kMaxStride, kMaxStride),
                     std::clamp(mass.velocity.y, -kMaxStride, kMaxStride)};
    mass.position += mass.velocity;
    mass.pushed = false;
    CollideMass(*ground_, rules_.friction, mass);
  }
  for (int pass = 0; pass < kMaxOutlinePasses; ++pass) {
    float deepest = 0;
    for (const auto [from, to] : outline_) {
      deepest =
          std::max(deepest, CollideEdge(*ground_, rules_.friction, masses_[from], masses_[to]));
    }
    if (deepest <= kDeepPush) break;
  }
}

bool SoftBody::IsInverted(const Cell& cell) const {
  for (int i = 0; i < 4; ++i) {
    const Point arriving = Span(cell.corners[i], cell.corners[(i + 1) % 4]);
    const Point leaving = Span(cell.corners[(i + 1) % 4], cell.corners[(i + 2) % 4]);
    if (Cross(arriving, leaving) <= 0) return true;
  }
  return false;
}

// Requires a cell that is not inverted. It is then convex, and a point's depth in it is its least
// distance to the left of an edge.
bool SoftBody::IsPenetrated(const Cell& cell) const {
  std::array<Point, 4> edges;
  std::array<float, 4> limits{};
  for (int i = 0; i < 4; ++i) {
    edges[i] = Span(cell.corners[i], cell.corners[(i + 1) % 4]);
    limits[i] = rules_.max_penetration * Length(edges[i]);
  }
  // The cell's own corners are exactly on an edge, so they never count.
  return std::ranges::any_of(corners_, [&](int corner) {
    const auto is_behind = [&](int i) {
      return Cross(edges[i], Span(cell.corners[i], corner)) > limits[i];
    };
    return is_behind(0) && is_behind(2) && is_behind(1) && is_behind(3);
  });
}

Invalid SoftBody::Check() const {
  for (const int corner : corners_) {
    const Point velocity = masses_[corner].velocity;
    if (!(Dot(velocity, velocity) < rules_.max_speed_squared)) return Invalid::kDiverged;
  }
  for (const Cell& cell : cells_) {
    if (IsInverted(cell)) return Invalid::kInverted;
  }
  for (const Cell& cell : cells_) {
    if (IsPenetrated(cell)) return Invalid::kPenetrated;
  }
  return Invalid::kNo;
}

bool SoftBody::Touches(int corner) const {
  const Mass& mass = masses_[corner];
  const float height =
      ground_ == nullptr ? mass.position.y : -ground_->RoomAt(mass.position).Depth(mass.position);
  return mass.pushed || height < kContactTolerance;
}

Observation SoftBody::Observe() const {
  Observation sum;
  for (const int corner : corners_) {
    const Mass& mass = masses_[corner];
    sum.centre += mass.position;
    sum.velocity += mass.velocity;
    if (right_springs_[corner] != kNone) sum.heading += Span(corner, corner + 1);
    if (Touches(corner)) ++sum.contact;
  }
  const auto count = static_cast<float>(corners_.size());
  const float length = Length(sum.heading);
  return {sum.centre / count, sum.velocity / count,
          length > kLeastHeading ? sum.heading / length : Point{1, 0}, sum.contact / count, work_};
}

ReferenceTrial::ReferenceTrial(const StepConstants& rules, const Ground* ground,
                               const Genome& genome, const TrialSeed& seed)
    : rules_(rules),
      genome_(genome),
      noise_(rules.noise, seed),
      body_(rules, ground, genome.body),
      score_(rules, ground),
      commands_(rules.brain.outputs) {
  if (rules.noise.start > 0) {
    for (const int corner : body_.corners())
      body_.masses()[corner].position += noise_.StartOffset(corner);
  }
  score_.Record(body_.Observe(), body_.Check());
}

bool ReferenceTrial::Advance(Watch& watch) {
  if (!score_.settling()) {
    std::vector<float> inputs(rules_.brain.inputs);
    score_.Sense(noise_, inputs);
    commands_ = Think(rules_.brain, genome_.weights, inputs);
    if (rules_.noise.muscles > 0) {
      noise_.AddToCommands(score_.step(), std::span(commands_));
      for (float& command : commands_) command = std::clamp(command, -1.0F, 1.0F);
    }
    body_.Actuate(commands_);
  }
  for (int step = 0; step < rules_.substeps; ++step) {
    if (step % kStepsPerPulse == 0 && !watch.Pulse()) return false;
    body_.Step();
  }
  score_.Record(body_.Observe(), body_.Check());
  return true;
}

}  // namespace deme::voxel
