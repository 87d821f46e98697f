#include "core/models/creatures/voxel/replay.h"

#include "core/math/float_mode.h"
#include "core/models/creatures/voxel/reference.h"

namespace deme::voxel {
namespace {

constexpr float kGroundMargin = 40;

Frame FrameOf(const ReferenceTrial& trial, const Body& body) {
  Frame frame = {.time = trial.score().time(),
                 .centre = trial.body().Observe().centre,
                 .distance = trial.score().distance(),
                 .score = trial.score().fitness()};
  for (const Mass& mass : trial.body().masses()) frame.corners.push_back(mass.position);
  for (int cell = 0; cell < body.size(); ++cell) {
    frame.commands.push_back(IsMuscle(body.cells[cell]) ? trial.commands()[cell] : 0);
  }
  return frame;
}

std::vector<std::vector<Point>> GroundAround(const std::vector<Frame>& frames,
                                             const std::optional<Ground>& ground) {
  Box path = kEmptyBox;
  for (const Frame& frame : frames) path.Include(frame.centre);
  const Box box = path.Grown(kGroundMargin);
  if (ground) return ground->Polygons(box);
  return {{box.low, {box.high.x, box.low.y}, {box.high.x, 0}, {box.low.x, 0}}};
}

}  // namespace

std::optional<Replay> ReplayTrial(const TrialSettings& settings, const Genome& genome,
                                  const ReplayOptions& options, Watch& watch) {
  const StandardFloatMode float_mode;
  const StepConstants rules(settings);
  const std::optional<Ground> ground = std::move(GroundsOf(settings).front());
  ReferenceTrial trial(rules, ground ? &*ground : nullptr, genome, options.seed);
  const Scorekeeper& score = trial.score();

  // Frames are counted from the end of settling, so that there is one at that moment.
  const int stride = (rules.total_steps - 1) / std::max(1, options.max_frames) + 1;
  Replay replay = {.frames = {FrameOf(trial, genome.body)},
                   .settled_frame = (rules.settle_steps + stride - 1) / stride};
  while (true) {
    if (options.on_step) options.on_step(trial);
    if (score.over()) break;
    if (!trial.Advance(watch)) return std::nullopt;
    const bool wanted = score.over() ? score.Result().invalid != Invalid::kDiverged
                                     : (score.step() - rules.settle_steps) % stride == 0;
    if (wanted) replay.frames.push_back(FrameOf(trial, genome.body));
  }
  replay.outcome = score.Result();
  replay.fell = score.fell();
  replay.ground = GroundAround(replay.frames, ground);
  return replay;
}

}  // namespace deme::voxel
