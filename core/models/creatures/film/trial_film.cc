#include "core/models/creatures/film/trial_film.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/models/creatures/film/gif.h"
#include "core/models/creatures/film/mp4.h"
#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/picture.h"
#include "core/models/creatures/film/scene.h"
#include "core/models/creatures/film/voxels.h"
#include "core/models/creatures/film/words.h"
#include "core/models/creatures/results/camera.h"

namespace deme::film {
namespace {

using evolution::Replay;

// In hundredths of a second. Viewers slow down a frame that is any shorter.
constexpr int kLeastDelay = 2;
constexpr int kLastDelay = 150;

// A film is laid out at this width, and then zoomed.
constexpr double kFilmWidth = 600;
constexpr double kLowestFilm = 240;
constexpr double kTallestFilm = 450;
// It grows taller before a voxel gets smaller than this.
constexpr double kLeastFilmScale = 8;
// For the time and score.
constexpr double kAboveFilm = 28;
constexpr double kGroundDepth = 16;

// The flat colours, and the blends that their edges need.
std::vector<Colour> PaletteColours() {
  std::vector<Colour> flat = {kGridLine, kGround, kGoal, kLoad, kFaintInk, kInk};
  for (int material = 1; material < voxel::kMaterials; ++material) {
    const int shades = IsMuscle(static_cast<voxel::Material>(material)) ? kShades : 0;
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

Replay::Frame FrameBetween(Replay::Frame frame, const Replay::Frame& next, float part) {
  const auto move = [part](auto& value, const auto& to) { value += (to - value) * part; };
  move(frame.time, next.time);
  move(frame.centre, next.centre);
  move(frame.score, next.score);
  for (size_t i = 0; i < frame.corners.size(); ++i) move(frame.corners[i], next.corners[i]);
  for (size_t i = 0; i < frame.commands.size(); ++i) move(frame.commands[i], next.commands[i]);
  return frame;
}

// A replay of a world with much loose ground has too few frames to watch. As on the dashboard,
// those between are interpolated.
Replay Smoothed(const Replay& replay) {
  constexpr float kLongestFrame = 0.05;
  if (replay.task.empty() || replay.frames.size() < 2) return replay;
  const int parts = static_cast<int>(std::ceil(replay.frames[1].time / kLongestFrame));
  Replay smooth = replay;
  smooth.frames.clear();
  smooth.goals.clear();
  for (size_t i = 0; i < replay.frames.size(); ++i) {
    const size_t next = std::min(i + 1, replay.frames.size() - 1);
    for (int part = 0; part < (next > i ? parts : 1); ++part) {
      smooth.frames.push_back(FrameBetween(replay.frames[i], replay.frames[next],
                                           static_cast<float>(part) / static_cast<float>(parts)));
      if (!replay.goals.empty()) smooth.goals.push_back(replay.goals[i]);
    }
  }
  return smooth;
}

class Film {
 public:
  Film(const Replay& replay, int width)
      : replay_(Smoothed(replay)),
        camera_(views::CameraFor(replay_)),
        origin_(StartingPlace(replay)),
        zoom_(width / kFilmWidth) {
    constexpr double kBesideSky = kAboveFilm + kGroundDepth + kDistanceRulerHeight;
    const double widest = area_.width / std::max(camera_.width, 1.0);
    const double wanted = kBesideSky + camera_.headroom * std::min(kLeastFilmScale, widest);
    height_ = std::ceil(std::fmin(std::fmax(wanted, kLowestFilm), kTallestFilm));
    area_.height = height_ - kAboveFilm - kDistanceRulerHeight;
    scale_ = std::min((height_ - kBesideSky) / camera_.headroom, widest);
  }

  size_t frames() const { return replay_.frames.size(); }
  double TimeOf(size_t index) const { return replay_.frames[index].time; }
  int height() const { return PixelsOver(height_, zoom_); }

  absl::StatusOr<std::vector<Colour>> Frame(size_t index) const {
    return Pixels({kFilmWidth, height_, [&](Canvas& canvas) { Draw(index, canvas); }}, zoom_);
  }

 private:
  void Draw(size_t index, Canvas& canvas) const {
    const Scene scene(replay_, index,
                      {area_, replay_.frames[index].centre.x,
                       camera_.levels[index] - kGroundDepth / scale_, scale_, origin_},
                      canvas);
    scene.DrawWorld();
    scene.DrawTicks();
    scene.NumberDistances();
    scene.NumberHeights();
    scene.PointOut();
    const double baseline = area_.top - 9;
    canvas.Write(scene.Time(), {area_.left, baseline}, {13, kFaintInk});
    canvas.Write(replay_.task, {area_.left + area_.width / 2, baseline},
                 {13, kFaintInk, Lettering::Anchor::kMiddle});
    // Its end is the one that moves, as digits change.
    canvas.Write("Score " + scene.Score(), {area_.right() - 100, baseline}, {15, kInk, {}, true});
    if (index + 1 < replay_.frames.size()) return;
    Spot at = {area_.left + 8, area_.top};
    for (const std::string& line : Wrapped(Verdict(replay_), kSmallPrint, area_.width - 16))
      canvas.Write(line, {at.x, at.y += 16}, kSmallPrint);
  }

  Replay replay_;
  views::Camera camera_;
  voxel::Point origin_;
  double zoom_;
  Area area_ = {kHeightRulerWidth, kAboveFilm, kFilmWidth - kHeightRulerWidth - 8};
  double height_ = 0;
  double scale_ = 0;
};

}  // namespace

absl::StatusOr<std::string> TrialGif(const Replay& replay, int width) {
  const Film film(replay, width);
  Animation animation{.width = width, .height = film.height(), .palette = PaletteColours()};
  const auto hundredths = [&](size_t frame) { return std::lround(film.TimeOf(frame) * 100); };
  std::vector<size_t> shown = {0};
  for (size_t frame = 1; frame < film.frames(); ++frame) {
    const int delay = static_cast<int>(hundredths(frame) - hundredths(shown.back()));
    if (delay < kLeastDelay && frame + 1 < film.frames()) continue;
    animation.delays.push_back(std::max(delay, kLeastDelay));
    shown.push_back(frame);
  }
  animation.delays.push_back(kLastDelay);
  animation.draw = [&](size_t index) { return film.Frame(shown[index]); };
  return EncodeGif(animation);
}

absl::StatusOr<std::string> TrialMp4(const Replay& replay, int width) {
  const Film film(replay, width);
  // The frames are evenly spaced, but for the last.
  const size_t frames = film.frames();
  return EncodeMp4({width, film.height(), frames, frames > 1 ? 1.0 / film.TimeOf(1) : 1,
                    [&](size_t index) { return film.Frame(index); }});
}

absl::StatusOr<std::vector<Colour>> Still(const Replay& replay, int width, int height) {
  // The camera cannot look ahead as a film's does, so it keeps one scale and follows the centre.
  constexpr double kTicks = 8;
  const double zoom = std::min(width / kFilmWidth, height / 100.0);
  const Area area = {kTicks, 0, width / zoom - kTicks, height / zoom - kTicks};
  const double voxels = std::max(18, 3 * replay.body.height + 2);
  const voxel::Point centre = replay.frames[0].centre;
  const View view = {area, centre.x, centre.y - 0.35 * voxels, area.height / voxels};
  return Pixels({width / zoom, height / zoom,
                 [&](Canvas& canvas) {
                   const Scene scene(replay, 0, view, canvas);
                   scene.DrawWorld();
                   scene.DrawTicks();
                 }},
                zoom);
}

}  // namespace deme::film
