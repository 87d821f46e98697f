#include "python/native/gym/scene.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "absl/strings/str_replace.h"
#include "core/experiment/fault.h"
#include "core/experiment/value.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/task_worlds.h"
#include "core/models/creatures/gym/checks.h"
#include "python/native/bindings.h"
#include "python/native/errors.h"

namespace deme::python {
namespace {

// An argument that stands for the key `evolution.<name>`, by the rules of that key.
template <typename Value>
Value AsKey(const std::string& name, const std::string& text) {
  const input::Field* field = v1::Evolution::descriptor()->FindFieldByName(name);
  return std::get<Value>(Take(input::ReadValue(input::Node::Literal(text), field, name)));
}

v1::Evolution TaskSettings(const std::string& task, const std::optional<nb::bytes>& world,
                           const std::string& world_file) {
  v1::Evolution settings;
  settings.set_task(AsKey<std::string>("task", task));
  if (world) {
    settings.mutable_world()->CopyFrom(*Take(input::TaskWorldForm().ReadBytes(
        {world->c_str(), world->size()}, input::Place::In(world_file))));
  }
  return settings;
}

gym::Scene CheckedScene(const v1::Evolution& settings) {
  absl::StatusOr<gym::Scene> scene = evolution::SceneOf(settings);
  if (scene.ok()) return *std::move(scene);
  const std::string cause = absl::StrReplaceAll(
      scene.status().message(),
      {{"evolution.task: ", ""}, {"evolution.world: ", ""}, {"evolution.worlds", "worlds="}});
  return Take<gym::Scene>(ToStatus({.key = "worlds", .cause = cause}));
}

nb::dict AllTasks() {
  nb::dict tasks;
  for (const gym::Task& task : gym::Tasks())
    tasks[Text(task.name)] = nb::make_tuple(task.steps, task.built_in());
  return tasks;
}

int CountWeights(const TaskScene& scene, const v1::Body& body, const std::string& brain,
                 int64_t hidden_units) {
  const v1::Evolution fitted = evolution::FittedTo(scene.Creature(body, brain, hidden_units), {});
  return evolution::LayoutOf(fitted, scene.scene().task()).weights();
}

}  // namespace

TaskScene::TaskScene(const std::string& task, const std::optional<nb::bytes>& world,
                     const std::string& world_file)
    : settings_(TaskSettings(task, world, world_file)), scene_(CheckedScene(settings_)) {}

v1::Body TaskScene::CheckedBody(const ArrayIn<double, 2>& grid, const std::string& key) const {
  v1::Body body = Take(input::CheckedBody(MatrixOf(grid), {}, key));
  Take(OfArgument(key, gym::CheckBody(scene_, evolution::GridOf(evolution::BodyOf(body)))));
  return body;
}

v1::Creature TaskScene::Creature(const v1::Body& body, const std::string& brain,
                                 int64_t hidden_units) const {
  v1::Creature creature;
  creature.set_physics_version(evolution::kTaskPhysicsVersion);
  creature.set_task(settings_.task());
  *creature.mutable_body() = body;
  creature.set_brain(static_cast<v1::Evolution::Brain>(AsKey<uint64_t>("brain", brain)));
  const auto units = AsKey<uint64_t>("hidden_units", std::to_string(hidden_units));
  if (IsNetwork(static_cast<brains::Kind>(creature.brain()))) creature.set_hidden_units(units);
  return creature;
}

void BindScene(nb::module_& module) {
  module.def("tasks", AllTasks);
  module.def("task_name",
             [](const std::string& typed) { return AsKey<std::string>("task", typed); });
  nb::class_<v1::Body>(module, "Body")
      .def("check_connections",
           [](const v1::Body& body, const ArrayIn<double, 2>& connections, const std::string& key) {
             Take(input::CheckConnections(body, MatrixOf(connections), {}, key));
           });
  nb::class_<TaskScene>(module, "Scene")
      .def(nb::init<const std::string&, const std::optional<nb::bytes>&, const std::string&>(),
           nb::arg("task"), nb::arg("world").none(), nb::arg("world_file"))
      .def("body", &TaskScene::CheckedBody)
      .def("count_weights", CountWeights);
  module.def("is_joined", [](const ArrayIn<double, 2>& grid) {
    return gym::IsJoined(
        evolution::GridOf(evolution::BodyOf(Take(input::CheckedBody(MatrixOf(grid), {}, "body")))));
  });
}

}  // namespace deme::python
