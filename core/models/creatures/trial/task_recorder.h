#pragma once

#include <span>
#include <vector>

#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/trial/trial.h"

namespace deme::evolution {

// Fills in the replay of an episode as it goes.
class TaskRecorder {
 public:
  // Notes the objects, the ground and the first frame of an episode that has just been reset.
  // The replay has its body.
  TaskRecorder(const gym::Task& task, const gym::Episode& episode, Replay& replay);

  // Before each step.
  void NoteActions(std::span<const double> actions);
  void Finish();

 private:
  void AddObject(const gym::Part& part);
  void AddGround(const gym::Part& part);
  void AddFrame();

  const gym::Episode& episode_;
  Replay& replay_;
  // The mesh's points that frames have.
  std::vector<int> points_;
  // Steps from one frame to the next.
  int stride_ = 1;
  // That at which the stride next doubles.
  int thinning_step_ = 0;
};

}  // namespace deme::evolution
