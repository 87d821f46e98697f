#pragma once

// One frame of a trial, as a film and a strip of stills show it.

#include <optional>
#include <string>
#include <vector>

#include "core/models/creatures/film/canvas.h"
#include "core/models/creatures/trial/trial.h"
#include "core/models/creatures/voxel/geometry.h"

namespace deme::film {

// The room that the rulers take, to the left of a view and under it.
inline constexpr double kHeightRulerWidth = 30;
inline constexpr double kDistanceRulerHeight = 22;
// Of a goal's flag, at the top of a view.
inline constexpr double kFlagHeight = 14;

struct View {
  Area area;
  // The place in the world, in voxels, that is at the middle of the area's lower edge.
  double x = 0;
  double y = 0;
  // Units of the canvas to a voxel.
  double scale = 1;
  // Where both rulers read 0.
  voxel::Point origin;
};

// The place under the robot's centre when the clock starts.
voxel::Point StartingPlace(const evolution::Replay& replay);

// The x that the robot is heading for, in a task that draws goals.
std::optional<float> GoalOf(const evolution::Replay& replay, size_t frame);
// Empty if there is no load.
std::string NameOfLoad(const evolution::Replay& replay);

// Why the trial counts for something else than its last frame's score, or nothing.
std::string Verdict(const evolution::Replay& replay);

class Scene {
 public:
  Scene(const evolution::Replay& replay, size_t frame, const View& view, Canvas& canvas);

  // These two write no text, and so need no font.
  void DrawWorld() const;
  void DrawTicks() const;

  void NumberDistances() const;
  void NumberHeights() const;
  // Names the goal, and points to it and to the load where they are out of view.
  void PointOut() const;

  // "Step 120" or "2.5 s", and "3.21".
  std::string Time() const;
  std::string Score() const;

 private:
  // A place on a ruler.
  struct Mark {
    int64_t number = 0;
    double at = 0;
    bool is_major = false;
  };

  Spot Project(double x, double y) const;
  Spot Corner(int index) const;
  std::vector<Mark> Marks(double from, double length, double start, double direction) const;
  void DrawGround() const;
  void DrawObject(const evolution::Replay::Object& object) const;
  void DrawSeams() const;
  void DrawGoal() const;
  void PointTo(const std::string& name, Spot target) const;

  const evolution::Replay& replay_;
  size_t index_;
  const evolution::Replay::Frame& frame_;
  View view_;
  Canvas& canvas_;
  std::vector<Mark> distances_;
  std::vector<Mark> heights_;
};

}  // namespace deme::film
