#include "python/native/models/creatures/scene.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/refusal.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/value.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/rules_form.h"
#include "core/models/creatures/files/task_worlds.h"
#include "core/models/creatures/files/trial_keys.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/rules/task_rules.h"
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

// The JSON of a dict, or the name of a file.
using Content = std::variant<nb::str, nb::bytes>;

std::string BytesOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

input::Node NodeOf(const Content& content, const std::string& key) {
  if (const auto* json = std::get_if<nb::str>(&content)) {
    return Take(input::ParseJson(json->c_str(), {}));
  }
  const std::string file = BytesOf(std::get<nb::bytes>(content));
  const absl::StatusOr<std::string> bytes = input::ReadBytes(file);
  Take(OfArgument(key, bytes.status()));
  return Take(input::ParseDocument(*bytes, input::Place::In(file)));
}

// One scene has no other condition that could use them.
void CheckAllUsed(const gym::Task& stock, const v1::TaskRules& rules) {
  const gym::Task task = Take(gym::WithRules(stock, rules));
  for (const gym::Constant& constant : task.constants) {
    if (task.Reads(constant.name)) continue;
    Take(ToStatus({.key = "rules.constants." + constant.name, .cause = "no formula has it"}));
  }
  if (rules.has_sight() && !task.sees()) {
    Take(ToStatus({.key = "rules.sight", .cause = "is for the senses `floor` and `ceiling`"}));
  }
}

v1::Evolution ParsedSettings(const nb::bytes& bytes) {
  v1::Evolution settings;
  if (!settings.ParseFromString(BytesOf(bytes))) Take(Refusal("the scene's settings are damaged"));
  return settings;
}

gym::Scene CheckedScene(const v1::Evolution& settings) {
  absl::StatusOr<gym::Scene> scene = evolution::SceneOf(settings);
  if (scene.ok()) return *std::move(scene);
  const std::pair<std::string, std::string> fault =
      absl::StrSplit(scene.status().message(), absl::MaxSplits(": ", 1));
  const std::string key(absl::StripPrefix(fault.first, "evolution."));
  // The task's name is known to be right, so it is its world that is missing.
  return Take<gym::Scene>(
      ToStatus({.key = key == "task" ? "worlds" : key,
                .cause = absl::StrReplaceAll(fault.second, {{"evolution.worlds", "worlds="}})}));
}

// `folder` is empty if there is none. `is_named` is whether it is the user's own argument.
nb::bytes TaskSettings(const std::string& name, const nb::bytes& folder, bool is_named,
                       const std::optional<Content>& world, const std::optional<Content>& rules) {
  v1::Evolution settings;
  settings.set_task(AsKey<std::string>("task", name));
  const gym::Task& task = *gym::FindTask(settings.task());
  if (world) {
    settings.mutable_world()->CopyFrom(
        *Take(input::TaskWorldForm().Read(NodeOf(*world, "world"), "world")));
  } else if (folder.size() > 0) {
    v1::TaskWorlds found;
    const absl::Status added = input::AddWorldFrom(BytesOf(folder), input::ReadBytes, task, found);
    Take(FaultOf(added).file.empty() ? OfArgument("worlds", added) : added);
    if (!found.worlds().empty()) {
      *settings.mutable_world() = found.worlds(0);
      settings.mutable_world()->clear_task();
    }
  }
  if (is_named) {
    Take(OfArgument("worlds", input::CheckWorldsFolder(BytesOf(folder), input::ReadBytes)));
  }
  if (rules) {
    *settings.mutable_rules() = Take(input::ReadRules(NodeOf(*rules, "rules")));
    // A mistyped name in a formula leaves a constant unused, and is the fault to tell.
    CheckedScene(settings);
    CheckAllUsed(task, settings.rules());
  }
  const std::string bytes = settings.SerializeAsString();
  return nb::bytes(bytes.data(), bytes.size());
}

nb::dict AllTasks() {
  nb::dict tasks;
  for (const gym::Task& task : gym::Tasks()) tasks[Text(task.name)] = task.steps;
  return tasks;
}

// What an environment needs to know of a user's rules.
nb::dict OwnRules(const TaskScene& scene) {
  const v1::TaskRules& rules = scene.settings().rules();
  const gym::Task& task = scene.scene().task();
  nb::list measures;
  for (const gym::MeasureRule& measure : task.measures) measures.append(Text(measure.name));
  nb::dict facts;
  facts["given"] = scene.settings().has_rules();
  facts["steps"] = rules.has_steps() ? nb::cast(rules.steps()) : nb::none();
  facts["measures"] = measures;
  facts["senses_formula"] =
      std::ranges::count(task.senses, gym::Sense::Kind::kFormula, &gym::Sense::kind) > 0;
  return facts;
}

// Refuses a brain or a size that no key could have.
bool IsNetworkNamed(const std::string& brain, int64_t hidden_units) {
  AsKey<uint64_t>("hidden_units", std::to_string(hidden_units));
  return IsNetwork(static_cast<brains::Kind>(AsKey<uint64_t>("brain", brain)));
}

// Its `world` and `rules`, as an experiment takes them.
std::string KeysJson(const TaskScene& scene) {
  input::Node keys = input::Node::Mapping();
  evolution::WriteTrialKeys(scene.settings(), keys);
  return input::CompactJson(keys);
}

int CountWeights(const TaskScene& scene, const v1::Body& body, const std::string& brain,
                 int64_t hidden_units) {
  const v1::Evolution fitted = evolution::FittedTo(scene.Creature(body, brain, hidden_units), {});
  return evolution::LayoutOf(fitted, scene.scene().task()).weights();
}

}  // namespace

TaskScene::TaskScene(const nb::bytes& settings)
    : settings_(ParsedSettings(settings)), scene_(CheckedScene(settings_)) {}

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
  module.def("is_network", IsNetworkNamed);
  module.def("task_settings", TaskSettings, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  nb::class_<v1::Body>(module, "Body")
      .def("check_connections",
           [](const v1::Body& body, const ArrayIn<double, 2>& connections, const std::string& key) {
             Take(input::CheckConnections(body, MatrixOf(connections), {}, key));
           });
  nb::class_<TaskScene>(module, "Scene")
      .def(nb::init<const nb::bytes&>())
      .def("own_rules", OwnRules)
      .def("keys_json", KeysJson)
      .def("body", &TaskScene::CheckedBody)
      .def("count_weights", CountWeights);
}

}  // namespace deme::python
