#pragma once

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/simulator.h"
#include "core/models/creatures/trial/physics.h"

namespace deme::evolution {

// From the text format of `v1::Evolution`.
inline v1::Evolution Settings(const std::string& text) {
  v1::Evolution settings;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &settings)) << text;
  return settings;
}

inline std::unique_ptr<Physics> PhysicsOf(const v1::Evolution& settings) {
  return Physics::For(SetupOf(settings).value());
}

// Whole runs.
inline v1::BlockTask TaskOf(const v1::Evolution& settings, int runs = 1) {
  v1::BlockTask task;
  task.mutable_model()->set_version(1);
  *task.mutable_model()->mutable_evolution() = settings;
  task.set_seed(1);
  task.mutable_block()->set_runs(runs);
  task.set_end_step(settings.generations() + 1);
  return task;
}

// Trials that are a tenth as long, for tests that do not care how well creatures move.
inline v1::BlockTask QuickTask(const std::string& text, int runs = 1) {
  return TaskOf(Settings("settle_time: 0.1 trial_time: 0.6 " + text), runs);
}

inline absl::Status CheckRecordOf(const v1::BlockTask& task, const v1::Stretch& stretch) {
  return EvolutionSimulator().CheckRecord(task.model(), task.record(), stretch);
}

inline v1::Stretch Advance(const v1::BlockTask& task) {
  Watch watch;
  const absl::StatusOr<v1::TaskResult> result = EvolutionSimulator().Advance(task, watch);
  EXPECT_EQ(result.status(), absl::OkStatus());
  EXPECT_EQ(CheckRecordOf(task, result.value().stretch()), absl::OkStatus());
  return result->stretch();
}

// `task`, carrying on after `stretch`.
inline v1::BlockTask After(const v1::Stretch& stretch, v1::BlockTask task) {
  task.set_first_step(stretch.end_step());
  *task.mutable_states() = stretch.states();
  return task;
}

inline v1::BlockTask Until(int64_t end_step, v1::BlockTask task) {
  task.set_end_step(end_step);
  return task;
}

// By their bytes, so that NaN equals NaN.
inline bool Same(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

}  // namespace deme::evolution
