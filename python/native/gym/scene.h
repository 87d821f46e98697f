#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string>

#include "core/models/creatures/gym/scene.h"
#include "deme/v1/evolution.pb.h"
#include "python/native/values.h"

namespace deme::python {

// A task in its world. Errors name the Python argument at fault.
class TaskScene {
 public:
  // `world` is the content of the file `world_file`.
  TaskScene(const std::string& task, const std::optional<nb::bytes>& world,
            const std::string& world_file);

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
