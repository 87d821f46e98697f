#include "core/models/creatures/film/scene.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/voxels.h"
#include "core/models/creatures/film/words.h"
#include "core/models/creatures/results/camera.h"

namespace deme::film {
namespace {

using evolution::Replay;

constexpr Pen kTick = {1, kFaintInk};
constexpr double kRulerPrint = 11;
// Between the numbers of a ruler.
constexpr double kLeastSpacing = 28;

// Cairo's coordinates wrap round not far beyond this. A body that has diverged may be anywhere.
double WithinReach(double value) {
  constexpr double kFarthest = 1e5;
  return std::fmin(std::fmax(value, -kFarthest), kFarthest);
}

bool Overlaps(const Polygon& polygon, const Area& area) {
  const auto [left, right] = std::ranges::minmax(polygon, {}, &Spot::x);
  const auto [top, bottom] = std::ranges::minmax(polygon, {}, &Spot::y);
  return right.x >= area.left && left.x <= area.right() && bottom.y >= area.top &&
         top.y <= area.bottom();
}

}  // namespace

voxel::Point StartingPlace(const Replay& replay) {
  const Replay::Frame& start = replay.frames[replay.start_frame()];
  return {start.centre.x, views::BoxOf(replay.objects.front(), start).low.y};
}

std::optional<float> GoalOf(const Replay& replay, size_t frame) {
  if (replay.goals.empty()) return std::nullopt;
  return replay.goals[frame];
}

std::string NameOfLoad(const Replay& replay) {
  std::string name = replay.load > 0 ? replay.objects[replay.load].name : "";
  if (!name.empty()) name[0] = absl::ascii_toupper(name[0]);
  return name;
}

std::string Verdict(const Replay& replay) {
  const evolution::TrialResult& result = replay.result;
  if (!result.valid()) return absl::StrCat("This trial is invalid: ", result.cause(), ".");
  const std::string fitness = ScoreText(result.fitness, 1);
  if (!result.episode) {
    const bool is_as_shown = std::abs(result.fitness - replay.frames.back().score) <
                             0.005 + 1e-6 * std::abs(result.fitness);
    return is_as_shown ? "" : absl::StrCat("This trial counts as ", fitness, ".");
  }
  if (result.episode->score - result.fitness >= 0.005)
    return absl::StrCat("Without its gain from the penetration flaw, it scores ", fitness, ".");
  return result.episode->owes_score_to_penetration
             ? "This trial owes part of its score to the penetration flaw."
             : "";
}

Scene::Scene(const Replay& replay, size_t frame, const View& view, Canvas& canvas)
    : replay_(replay),
      index_(frame),
      frame_(replay.frames[frame]),
      view_(view),
      canvas_(canvas),
      distances_(Marks(view.x - view.origin.x - view.area.width / 2 / view.scale, view.area.width,
                       view.area.left, 1)),
      heights_(Marks(view.y - view.origin.y, view.area.height, view.area.bottom(), -1)) {}

void Scene::DrawWorld() const {
  const Area& area = view_.area;
  canvas_.Within(area, [&] {
    canvas_.Fill({area.Corners()}, kSky);
    for (const auto& [number, x, is_major] : distances_) {
      if (is_major) canvas_.Line({{x, area.top}, {x, area.bottom()}}, {1, kGridLine});
    }
    for (const auto& [number, y, is_major] : heights_) {
      if (is_major) canvas_.Line({{area.left, y}, {area.right(), y}}, {1, kGridLine});
    }
    DrawGoal();
    DrawGround();
    for (const Replay::Object& object : std::views::reverse(replay_.objects)) DrawObject(object);
    DrawSeams();
  });
}

void Scene::DrawTicks() const {
  const Area& area = view_.area;
  for (const auto& [number, x, is_major] : distances_)
    canvas_.Line({{x, area.bottom() + 0.5}, {x, area.bottom() + (is_major ? 6 : 2.5)}}, kTick);
  for (const auto& [number, y, is_major] : heights_)
    canvas_.Line({{area.left - 0.5, y}, {area.left - (is_major ? 5 : 2), y}}, kTick);
}

void Scene::NumberDistances() const {
  const Area& area = view_.area;
  for (const auto& [number, x, is_major] : distances_) {
    // At an edge, it would run into the next ruler's.
    if (!is_major || x < area.left + 4 || x > area.right() - 6) continue;
    canvas_.Write(absl::StrCat(number), {x, area.bottom() + 18},
                  {kRulerPrint, kFaintInk, Lettering::Anchor::kMiddle});
  }
}

void Scene::NumberHeights() const {
  for (const auto& [number, y, is_major] : heights_) {
    if (!is_major || y < view_.area.top + 5) continue;
    canvas_.Write(absl::StrCat(number), {view_.area.left - 8, y + 4},
                  {kRulerPrint, kFaintInk, Lettering::Anchor::kEnd});
  }
}

void Scene::PointOut() const {
  if (const std::optional<float> goal = GoalOf(replay_, index_))
    PointTo("Goal", {Project(*goal, 0).x, view_.area.top});
  if (replay_.load == 0) return;
  const voxel::Box load = views::BoxOf(replay_.objects[replay_.load], frame_);
  const Spot low = Project(load.low.x, load.low.y);
  const Spot high = Project(load.high.x, load.high.y);
  if (!Overlaps({low, high}, view_.area))
    PointTo(NameOfLoad(replay_), {(low.x + high.x) / 2, (low.y + high.y) / 2});
}

std::string Scene::Time() const {
  if (replay_.result.episode) {
    const double share = index_ == 0 ? 0 : frame_.time / replay_.frames.back().time;
    return absl::StrCat("Step ", std::lround(share * replay_.result.episode->steps));
  }
  if (static_cast<int>(index_) < replay_.settled_frame) return "Settling";
  return absl::StrFormat("%.1f s", frame_.time - replay_.frames[replay_.settled_frame].time);
}

std::string Scene::Score() const {
  const auto size = [](const Replay::Frame& frame) { return std::abs(frame.score); };
  return ScoreText(frame_.score, size(*std::ranges::max_element(replay_.frames, {}, size)));
}

Spot Scene::Project(double x, double y) const {
  const Area& area = view_.area;
  return {WithinReach(area.left + area.width / 2 + (x - view_.x) * view_.scale),
          WithinReach(area.bottom() - (y - view_.y) * view_.scale)};
}

Spot Scene::Corner(int index) const {
  return Project(frame_.corners[index].x, frame_.corners[index].y);
}

// Of a ruler that reads `from` at `start` on the canvas.
std::vector<Scene::Mark> Scene::Marks(double from, double length, double start,
                                      double direction) const {
  if (!(std::abs(from) < 1e9 && view_.scale > 1e-6)) return {};
  const auto major = static_cast<int64_t>(5 * std::ceil(kLeastSpacing / 5 / view_.scale));
  const int64_t minor = view_.scale >= 4 ? 1 : major;
  std::vector<Mark> marks;
  for (int64_t number = minor * std::llround(std::ceil(from / static_cast<double>(minor)));;
       number += minor) {
    const double along = (static_cast<double>(number) - from) * view_.scale;
    if (along > length) return marks;
    marks.push_back({number, start + direction * along, number % major == 0});
  }
}

void Scene::DrawGround() const {
  std::vector<Polygon> ground;
  for (const std::vector<voxel::Point>& points : replay_.ground) {
    Polygon polygon;
    for (const voxel::Point point : points) polygon.push_back(Project(point.x, point.y));
    if (Overlaps(polygon, view_.area)) ground.push_back(std::move(polygon));
  }
  // Some viewers of SVG and PDF would show seams without the outline.
  canvas_.Shape(ground, kGround, {0.5, kGround});
}

void Scene::DrawObject(const Replay::Object& object) const {
  const bool is_load = replay_.load > 0 && &object == &replay_.objects[replay_.load];
  for (const Replay::Cell& cell : object.cells) {
    Polygon corners;
    for (const int corner : cell.corners) corners.push_back(Corner(corner));
    if (!Overlaps(corners, view_.area)) continue;
    const double command = cell.command < 0 ? 0 : frame_.commands[cell.command];
    const Colour colour = is_load ? kLoad : CellColour(cell.material, command);
    canvas_.Shape({corners}, colour, {0.5, colour});
    DrawMuscleBar(cell.material, corners, view_.scale, command, canvas_);
  }
}

// Only the robot has them, so that it can be told from other objects. A line round it would look
// like a gap between it and the ground.
void Scene::DrawSeams() const {
  std::set<std::pair<int, int>> sides;
  for (const Replay::Cell& cell : replay_.objects.front().cells) {
    for (size_t i = 0; i < cell.corners.size(); ++i) {
      const auto [from, to] = std::minmax(cell.corners[i], cell.corners[(i + 1) % 4]);
      if (!sides.emplace(from, to).second)
        canvas_.Line({Corner(from), Corner(to)}, {std::min(1.0, view_.scale / 16), kSky});
    }
  }
}

void Scene::DrawGoal() const {
  const std::optional<float> goal = GoalOf(replay_, index_);
  if (!goal) return;
  const double x = Project(*goal, 0).x;
  const double top = view_.area.top + 6;
  canvas_.Line({{x, top}, {x, view_.area.bottom()}}, {1.5, kGoal});
  canvas_.Fill({{{x, top}, {x + kFlagHeight, top + kFlagHeight / 2}, {x, top + kFlagHeight}}},
               kGoal);
}

void Scene::PointTo(const std::string& name, Spot target) const {
  const Area& area = view_.area;
  const char* arrow = target.x < area.left       ? "← "
                      : target.x > area.right()  ? " →"
                      : target.y < area.top      ? " ↑"
                      : target.y > area.bottom() ? " ↓"
                                                 : "";
  const std::vector<std::string> lines = Wrapped(name, kSmallPrint, area.width / 2);
  const std::string word = lines.empty() ? "" : lines.front();
  const std::string text = target.x < area.left ? arrow + word : word + arrow;
  const double room = RoomFor(text, kSmallPrint);
  const double first = area.left + 4;
  // To the left of a flag, if there is room.
  const double x = target.x - 4 - room >= first ? target.x - 4 - room : target.x + kFlagHeight + 3;
  canvas_.Write(text,
                {std::max(first, std::min(x, area.right() - 4 - room)),
                 std::max(area.top + 17, std::min(target.y + 6, area.bottom() - 6))},
                kSmallPrint);
}

}  // namespace deme::film
