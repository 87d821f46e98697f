#include "core/models/creatures/film/trial_film.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/models/creatures/film/gif.h"
#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/picture.h"
#include "core/models/creatures/results/camera.h"

namespace deme::film {
namespace {

using evolution::Replay;
using voxel::Material;

constexpr Colour kWhite = 0xffffff;
// Of a muscle, to either side of its plain colour.
constexpr int kShades = 5;

// In hundredths of a second. Viewers slow down a frame that is any shorter.
constexpr int kLeastDelay = 2;
constexpr int kLastDelay = 150;

// A muscle darkens as it contracts.
Colour CellColour(int material, double command) {
  const double shade = std::round(command * kShades) / kShades;
  return Mixed(kMaterialColours[material], shade < 0 ? 0x280014 : kWhite, 0.26 * std::abs(shade));
}

// The flat colours, and the blends that their edges need.
std::vector<Colour> PaletteColours() {
  std::vector<Colour> flat = {kGridLine, kGround, kRuler, kInk};
  for (int material = 1; material < voxel::kMaterials; ++material) {
    const int shades = IsMuscle(static_cast<Material>(material)) ? kShades : 0;
    for (int shade = -shades; shade <= shades; ++shade) {
      flat.push_back(CellColour(material, static_cast<double>(shade) / kShades));
    }
  }
  constexpr int kBlends = 8;
  std::vector<Colour> palette = {kSky, kWhite};
  for (const Colour colour : flat) {
    for (int blend = 0; blend < kBlends; ++blend) {
      palette.push_back(Mixed(colour, kSky, static_cast<double>(blend) / kBlends));
    }
  }
  return palette;
}

Spot Between(Spot a, Spot b, double part) {
  return {std::lerp(a.x, b.x, part), std::lerp(a.y, b.y, part)};
}

// Draws one frame.
class Scene {
 public:
  Scene(const Replay& replay, const views::Camera& camera, size_t frame, Picture& picture)
      : replay_(replay),
        frame_(replay.frames[frame]),
        origin_(camera.origin),
        level_(camera.levels[frame]),
        picture_(picture),
        unit_(picture.width() / 800.0),
        ruler_top_(std::round(picture.height() - 32 * unit_)),
        floor_(std::round(ruler_top_ - 22 * unit_)),
        scale_(std::min((floor_ - 24 * unit_) / camera.headroom,
                        picture.width() / std::max(camera.width, 1.0))) {}

  void DrawShapes() {
    DrawGround();
    for (const Replay::Object& object : std::views::reverse(replay_.objects)) DrawObject(object);
    DrawRuler();
  }

  void DrawGround() {
    ForEachMark([&](int64_t distance, double x) {
      if (distance % 5 == 0) picture_.Line({{x, 0}, {x, ruler_top_}}, unit_, kGridLine);
    });
    std::vector<Polygon> ground;
    for (const std::vector<voxel::Point>& points : replay_.ground) {
      Polygon& polygon = ground.emplace_back();
      for (const voxel::Point point : points) polygon.push_back(Project(point.x, point.y));
    }
    picture_.Fill(ground, kGround);
  }

  void DrawObject(const Replay::Object& object) {
    for (const Replay::Cell& cell : object.cells) {
      const auto material = static_cast<Material>(cell.material);
      const Spot a = Corner(cell.corners[0]);
      const Spot b = Corner(cell.corners[1]);
      const Spot c = Corner(cell.corners[2]);
      const Spot d = Corner(cell.corners[3]);
      const double command = cell.command < 0 ? 0 : frame_.commands[cell.command];
      picture_.Fill({{a, b, c, d}}, CellColour(cell.material, command));
      picture_.Line({a, b, c, d, a}, unit_, kSky);
      if (!IsMuscle(material)) continue;
      const bool across = material == Material::kHorizontalMuscle;
      const Spot from = Between(a, across ? d : b, 0.5);
      const Spot to = Between(c, across ? b : d, 0.5);
      const double width = scale_ * (0.11 - 0.06 * command);
      picture_.Line({Between(from, to, 0.3), Between(from, to, 0.7)}, width, kWhite);
    }
  }

  void DrawRuler() {
    picture_.Fill({Box(0, ruler_top_, picture_.width(), picture_.height())}, kRuler);
    ForEachMark([&](int64_t distance, double x) {
      const bool major = distance % 5 == 0;
      const double bottom = ruler_top_ + (major ? 9 : 4) * unit_;
      picture_.Line({{x, ruler_top_}, {x, bottom}}, unit_, kInk);
    });
    const double middle = picture_.width() / 2.0;
    const double top = ruler_top_ - 9 * unit_;
    picture_.Fill({{{middle - 6 * unit_, top}, {middle + 6 * unit_, top}, {middle, ruler_top_}}},
                  kInk);
  }

  void WriteNumbers() {
    ForEachMark([&](int64_t distance, double x) {
      if (distance % 5 != 0) return;
      const double baseline = ruler_top_ + 9 * unit_ + 16 * unit_;
      picture_.Write(absl::StrCat(distance), {x, baseline}, 14 * unit_, 0.5, kInk);
    });
    picture_.Write(absl::StrFormat("%.2f", frame_.score),
                   {picture_.width() - 22 * unit_, 42 * unit_}, 28 * unit_, 1, kInk);
  }

 private:
  Spot Project(double x, double y) const {
    return {picture_.width() / 2.0 + (x - frame_.centre.x) * scale_,
            floor_ - (y - level_) * scale_};
  }
  Spot Corner(size_t index) const {
    return Project(frame_.corners[index].x, frame_.corners[index].y);
  }

  // `visit` takes each whole distance in sight, and its place.
  template <typename Visit>
  void ForEachMark(const Visit& visit) const {
    const double here = frame_.centre.x - origin_;
    const double reach = std::min(picture_.width() / 2.0 / scale_, 200.0) + 1;
    for (int64_t distance = std::llround(here - reach); distance < here + reach; ++distance) {
      visit(distance, Project(origin_ + distance, 0).x);
    }
  }

  const Replay& replay_;
  const Replay::Frame& frame_;
  double origin_;
  double level_;
  Picture& picture_;
  // A pixel at the default width.
  double unit_;
  double ruler_top_;
  double floor_;
  // Pixels per voxel.
  double scale_;
};

}  // namespace

absl::StatusOr<std::string> TrialGif(const Replay& replay, int width) {
  Animation animation{.width = width, .height = width * 2 / 5, .palette = PaletteColours()};
  const auto hundredths = [&](size_t frame) {
    return std::lround(replay.frames[frame].time * 100);
  };
  std::vector<size_t> shown = {0};
  for (size_t frame = 1; frame < replay.frames.size(); ++frame) {
    const int delay = static_cast<int>(hundredths(frame) - hundredths(shown.back()));
    if (delay < kLeastDelay && frame + 1 < replay.frames.size()) continue;
    animation.delays.push_back(std::max(delay, kLeastDelay));
    shown.push_back(frame);
  }
  animation.delays.push_back(kLastDelay);

  const views::Camera camera = views::CameraFor(replay);
  animation.draw = [&](size_t index) {
    Picture picture(animation.width, animation.height, kSky);
    Scene scene(replay, camera, shown[index], picture);
    scene.DrawShapes();
    scene.WriteNumbers();
    return picture.Pixels();
  };
  return EncodeGif(animation);
}

absl::StatusOr<std::vector<Colour>> Still(const Replay& replay, int width, int height) {
  // The camera cannot look ahead as a film's does, so it keeps one scale and follows the centre.
  const double headroom = std::max(16, 3 * replay.body.height);
  const views::Camera camera = {.levels = {replay.frames[0].centre.y - 0.3 * headroom},
                                .headroom = headroom};
  Picture picture(width, height, kSky);
  Scene(replay, camera, 0, picture).DrawShapes();
  return picture.Pixels();
}

}  // namespace deme::film
