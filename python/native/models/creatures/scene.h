#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "core/models/creatures/gym/scene.h"
#include "deme/v1/evolution.pb.h"
#include "python/native/values.h"

namespace deme::python {

// A task under its rules, in its world. Errors name the Python argument at fault.
class TaskScene {
 public:
  // As `task_settings` gives them.
  explicit TaskScene(const nb::bytes& settings);

  // They have the task, and any world and rules.
  const v1::Evolution& settings() const { return settings_; }
  const gym::Scene& scene() const { return scene_; }

  v1::Body CheckedBody(const ArrayIn<double, 2>& grid, const std::string& key) const;
  // A creature that lacks only its weights.
  v1::Creature Creature(const v1::Body& body, const std::string& brain, int64_t hidden_units) const;

 private:
  v1::Evolution settings_;
  gym::Scene scene_;
};

}  // namespace deme::python
