#include "core/models/creatures/film/strip.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/scene.h"
#include "core/models/creatures/film/voxels.h"
#include "core/models/creatures/film/words.h"
#include "core/models/creatures/results/camera.h"

namespace deme::film {
namespace {

using evolution::Replay;

constexpr double kStripWidth = 800;
constexpr double kStripMargin = 6;
constexpr double kStillGap = 10;
// For a still's time and score.
constexpr double kAboveStill = 20;
constexpr size_t kMostInRow = 6;
// Stills go into more rows before a voxel gets smaller than this, unless they are tall already.
constexpr double kLeastScale = 8;
constexpr double kTallStill = 220;
constexpr double kTallestStill = 300;

// In voxels: the room round what must be seen, and how far from the robot a load or goal may be.
constexpr float kAir = 1.5;
constexpr float kFarthestSeen = 90;
// Stills show the same heights, unless that takes this many more than any one of them needs.
constexpr float kMostSharedRise = 14;

std::vector<size_t> EvenFrames(const Replay& replay, size_t count) {
  const size_t first = replay.start_frame();
  const size_t span = replay.frames.size() - 1 - first;
  std::vector<size_t> frames = {first};
  const size_t gaps = std::min(count - 1, span);
  for (size_t i = 1; i <= gaps; ++i) frames.push_back(first + (i * span + gaps / 2) / gaps);
  return frames;
}

// The robot, the ground under it, and its load and goal.
voxel::Box MustBeSeen(const Replay& replay, size_t index, double level) {
  const Replay::Frame& frame = replay.frames[index];
  const voxel::Box near = voxel::Box{frame.centre, frame.centre}.Grown(kFarthestSeen);
  const voxel::Box robot = views::BoxOf(replay.objects.front(), frame);
  const voxel::Box load = views::BoxOf(replay.objects[replay.load], frame);
  const float goal = GoalOf(replay, index).value_or(frame.centre.x);
  voxel::Box box = {frame.centre, frame.centre};
  for (const voxel::Point point :
       {robot.low, robot.high, load.low, load.high, voxel::Point{goal, static_cast<float>(level)},
        voxel::Point{frame.centre.x, static_cast<float>(level)}}) {
    if (near.Holds(point)) box.Include(point);
  }
  return box.Grown(kAir);
}

// What the stills show, in voxels.
struct Framing {
  // The middle of each one's lower edge.
  std::vector<voxel::Point> feet;
  double width = 2 * kAir;
  double height = 2 * kAir;
  bool shares_heights = false;
  // Above all that, in units of the canvas.
  double room_for_flag = 0;
};

Framing FramingOf(const Replay& replay, const std::vector<size_t>& frames) {
  const views::Camera camera = views::CameraFor(replay);
  Framing framing = {.room_for_flag = replay.goals.empty() ? 0 : kFlagHeight};
  voxel::Box all = voxel::kEmptyBox;
  for (const size_t frame : frames) {
    const voxel::Box box = MustBeSeen(replay, frame, camera.levels[frame]);
    framing.feet.push_back({(box.low.x + box.high.x) / 2, box.low.y});
    framing.width = std::max<double>(framing.width, box.high.x - box.low.x);
    framing.height = std::max<double>(framing.height, box.high.y - box.low.y);
    all.Include(box.low);
    all.Include(box.high);
  }
  const double rise = all.high.y - all.low.y - framing.height;
  framing.shares_heights = rise <= kMostSharedRise;
  framing.height += std::clamp<double>(rise, 0, kMostSharedRise);
  // The stills follow a climber only in part, so that it is seen to rise from each to the next.
  const float followed =
      framing.shares_heights ? 0 : static_cast<float>(1 - kMostSharedRise / rise);
  for (voxel::Point& foot : framing.feet) foot.y = std::lerp(all.low.y, foot.y, followed);
  return framing;
}

struct Rows {
  Rows(const Framing& framing, size_t count_in_row)
      : in_row(count_in_row),
        gap(framing.shares_heights ? kStillGap : kHeightRulerWidth),
        width(std::floor((kStripWidth - kStripMargin - kHeightRulerWidth + gap) /
                         static_cast<double>(in_row)) -
              gap),
        scale(std::min(width / framing.width, kTallestStill / framing.height)),
        height(std::ceil(scale * framing.height) + framing.room_for_flag) {}

  Area AreaOf(size_t still) const {
    const size_t row = still / in_row;
    return {
        kHeightRulerWidth + static_cast<double>(still % in_row) * (width + gap),
        kAboveStill + static_cast<double>(row) * (height + kDistanceRulerHeight + kAboveStill + 6),
        width, height};
  }

  size_t in_row;
  double gap;
  // Of a still.
  double width;
  double scale;
  double height;
};

// As few as keep the voxels large enough.
Rows RowsFor(const Framing& framing) {
  const size_t stills = framing.feet.size();
  for (size_t count = (stills + kMostInRow - 1) / kMostInRow;; ++count) {
    const Rows rows(framing, (stills + count - 1) / count);
    if (rows.in_row == 1 || rows.scale >= kLeastScale || rows.height >= kTallStill) return rows;
  }
}

}  // namespace

Figure StripFigure(const Replay& replay, size_t stills) {
  const std::vector<size_t> frames = EvenFrames(replay, stills);
  const Framing framing = FramingOf(replay, frames);
  const Rows rows = RowsFor(framing);
  const Spot below = {kHeightRulerWidth,
                      rows.AreaOf(frames.size() - 1).bottom() + kDistanceRulerHeight + 8};
  const Footer footer({replay.task.empty() ? "" : replay.task + ".",
                       "Scores are in bold, and rulers in voxels.", Verdict(replay)},
                      kStripWidth - kStripMargin - below.x, NameOfLoad(replay));

  return {kStripWidth, below.y + footer.height() + 2, [=, &replay](Canvas& canvas) {
            for (size_t still = 0; still < frames.size(); ++still) {
              const Area area = rows.AreaOf(still);
              const voxel::Point foot = framing.feet[still];
              const Scene scene(replay, frames[still],
                                {area, foot.x, foot.y, rows.scale, StartingPlace(replay)}, canvas);
              scene.DrawWorld();
              scene.DrawTicks();
              scene.NumberDistances();
              if (!framing.shares_heights || still % rows.in_row == 0) scene.NumberHeights();
              scene.PointOut();
              canvas.Write(scene.Time(), {area.left, area.top - 6}, kSmallPrint);
              canvas.Write(scene.Score(), {area.right(), area.top - 6},
                           {12, kInk, Lettering::Anchor::kEnd, true});
            }
            footer.Draw(below, canvas);
          }};
}

}  // namespace deme::film
