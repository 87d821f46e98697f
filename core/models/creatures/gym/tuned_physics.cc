// The tuned engine replays each island of a mesh's scenery until something comes near it, and has
// the stepper compute all the rest.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/models/creatures/gym/physics.h"
#include "core/models/creatures/gym/scenery.h"
#include "core/models/creatures/gym/stepper.h"

namespace deme::gym {
namespace {

class TunedPhysics final : public Physics {
 public:
  void Reset(const Mesh& mesh, const State& state) override {
    mesh_ = &mesh;
    recording_ = mesh.scenery ? mesh.scenery->recording() : nullptr;
    step_ = 0;
    replayed_.clear();
    computed_.clear();
    if (recording_ != nullptr && recording_->StartsAt(state)) {
      for (size_t i = 0; i < recording_->islands().size(); ++i) {
        (recording_->islands()[i].scored ? computed_ : replayed_).push_back(i);
      }
    }
    ResetStepper(state);
  }

  StepResult Step(std::span<const double> actions, State& state) override {
    if (mesh_->scenery && recording_ == nullptr) mesh_->scenery->CountStep();
    if (!replayed_.empty() && step_ == recording_->steps()) {
      replayed_.clear();
      ResetStepper(state);
    }
    std::optional<StepResult> result;
    while (!(result = stepper_->Step(actions, state))) ResetStepper(state);
    if (result != StepResult::kSound || replayed_.empty()) return *result;
    for (const size_t island : replayed_) recording_->Replay(island, step_, state);
    ++step_;
    return *result;
  }

 private:
  void ResetStepper(const State& state) {
    left_out_.assign(mesh_->start.size(), false);
    for (const size_t island : replayed_) {
      for (const int point : recording_->islands()[island].moving) left_out_[point] = true;
    }
    stepper_->Reset(*mesh_, state, left_out_, [this](std::span<const Vector> positions) {
      return replayed_.empty() || !Disturb(positions);
    });
  }

  // Ends the replay of the islands that are near anything else. False if there are none.
  bool Disturb(std::span<const Vector> positions) {
    const size_t before = computed_.size();
    const auto disturb = [this](const Outline& outline) {
      std::erase_if(replayed_, [&](size_t island) {
        const bool near = outline.Meets(recording_->outline(island));
        if (near) computed_.push_back(island);
        return near;
      });
    };
    const auto reach = [positions](int point) {
      return Box{positions[point], positions[point]}.Widened(kLeeway);
    };
    for (size_t i = 0; i < before; ++i)
      disturb(recording_->islands()[computed_[i]].OutlineBy(reach));
    for (const Part& newcomer : std::span(mesh_->parts).subspan(recording_->parts())) {
      const Box box = BoxAround(positions.subspan(newcomer.points.begin, newcomer.points.size()))
                          .Widened(kLeeway);
      disturb({box, box, box});
    }
    return computed_.size() > before;
  }

  const std::unique_ptr<Stepper> stepper_ = MakeStepper();
  const Mesh* mesh_ = nullptr;
  const Recording* recording_ = nullptr;
  // The recording's next.
  int step_ = 0;
  // Of its islands.
  std::vector<size_t> replayed_;
  std::vector<size_t> computed_;
  // By point.
  std::vector<uint8_t> left_out_;
};

}  // namespace

std::unique_ptr<Physics> MakeTunedPhysics() { return std::make_unique<TunedPhysics>(); }

}  // namespace deme::gym
