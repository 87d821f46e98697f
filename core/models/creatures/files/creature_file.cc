#include "core/models/creatures/files/creature_file.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "core/base/number_text.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/key_path.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/evolution/waves.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme {
namespace input {
namespace {

// A creature of deme's own physics is still written in the first version.
constexpr uint64_t kFormatVersion = 1;
constexpr uint64_t kTaskFormatVersion = 2;
constexpr char kWaves[] = "waves";

Node FloatNode(float value) {
  // Many JSON libraries read "-0" as the integer 0.
  if (value == 0 && std::signbit(value)) return Node::Literal("-0.0");
  return std::isfinite(value) ? Node::Literal(NumberText(value)) : Node();
}

absl::StatusOr<const Node*> Required(const Node& node, const std::string& key,
                                     const std::string& name) {
  if (const Node* found = node.Find(name)) return found;
  return node.place.Error(
      JoinKey(key, name),
      "missing; a creature has `physics_version`, `body`, and a `brain` with `weights`");
}

absl::Status CheckVersion(const Node& node, const std::string& key, uint64_t newest) {
  DEME_ASSIGN_OR_RETURN(const uint64_t version,
                        ReadWhole(node, key, 1, std::numeric_limits<uint32_t>::max()));
  if (version <= newest) return absl::OkStatus();
  return node.place.Error(
      key, absl::StrCat("version ", version, " needs a newer deme; this one has version ", newest));
}

absl::Status CheckBodyRules(const v1::Body& given, const Place& place, const std::string& key) {
  const std::string_view rule = voxel::BrokenRule(evolution::BodyOf(given));
  return rule.empty() ? absl::OkStatus() : place.Error(key, std::string(rule));
}

// Its default and bounds are those of the key `evolution.<setting>`, plus `offset`.
absl::StatusOr<int> ReadBrainSize(const Node& brain, const std::string& key,
                                  const std::string& name, const std::string& setting, int offset) {
  const Field* field = v1::Evolution::descriptor()->FindFieldByName(setting);
  const Node* node = brain.Find(name);
  if (node == nullptr) return static_cast<int>(field->default_value_uint32()) + offset;
  DEME_ASSIGN_OR_RETURN(
      const uint64_t size,
      ReadWhole(*node, JoinKey(key, name), static_cast<uint64_t>(RulesOf(field).min() + offset),
                static_cast<uint64_t>(RulesOf(field).max() + offset)));
  return static_cast<int>(size);
}

// `whose` describes the brain.
absl::Status ReadWeights(const Node& brain, const std::string& key, int count,
                         const std::string& whose, v1::Creature& creature) {
  DEME_ASSIGN_OR_RETURN(const Node* weights, Required(brain, key, "weights"));
  if (!weights->is_list() || std::ssize(weights->items) != count) {
    return weights->place.Error(
        JoinKey(key, "weights"),
        absl::StrCat(
            whose, " has a list of ", count, " weights, but found ",
            weights->is_list() ? absl::StrCat(weights->items.size()) : weights->Describe()));
  }
  for (const Node& item : weights->items) {
    const std::string item_key = absl::StrCat(key, ".weights.", creature.weights_size());
    DEME_ASSIGN_OR_RETURN(const Decimal number, ReadDecimal(item, item_key));
    const std::optional<float> weight = number.ToFloat();
    if (!weight) return item.place.Error(item_key, "too large for a 32-bit float");
    creature.add_weights(*weight);
  }
  return absl::OkStatus();
}

absl::Status ReadNetwork(const Node& brain, const std::string& key, v1::Creature& creature) {
  DEME_RETURN_IF_ERROR(CheckKeys(brain, key, {"inputs", "hidden_units", "weights"}));
  voxel::BrainShape shape{.outputs = static_cast<int>(creature.body().cells().size())};
  DEME_ASSIGN_OR_RETURN(shape.inputs,
                        ReadBrainSize(brain, key, "inputs", "ground_senses", voxel::kBaseInputs));
  DEME_ASSIGN_OR_RETURN(shape.hidden_units,
                        ReadBrainSize(brain, key, "hidden_units", "hidden_units", 0));
  creature.set_inputs(shape.inputs);
  creature.set_hidden_units(shape.hidden_units);

  return ReadWeights(brain, key, shape.weights(),
                     absl::StrCat("a brain with ", shape.inputs, " inputs, ", shape.hidden_units,
                                  " hidden units and ", shape.outputs, " cells"),
                     creature);
}

absl::Status ReadWaves(const Node& brain, const std::string& key, v1::Creature& creature) {
  DEME_RETURN_IF_ERROR(CheckKeys(brain, key, {"kind", "weights"}));
  if (const Node* kind = brain.Find("kind"); kind != nullptr && PlainName(kind->text) != kWaves) {
    return kind->place.Error(JoinKey(key, "kind"), Unknown("brain", kind->text, {kWaves}));
  }
  creature.set_brain(v1::Evolution::WAVES);
  const int cells = static_cast<int>(creature.body().cells().size());
  return ReadWeights(brain, key, evolution::WavesWeights(cells),
                     absl::StrCat("a `waves` brain for ", cells, " cells"), creature);
}

absl::Status ReadTask(const Node& node, const std::string& key, v1::Creature& creature) {
  const Node& task = *node.Find("task");
  if (gym::FindTask(task.text) == nullptr) {
    return task.place.Error(JoinKey(key, "task"),
                            task.Describe() + " is no task; see `deme tasks`");
  }
  creature.set_task(task.text);
  const auto read = [&](const char* name, uint64_t usual) -> absl::StatusOr<uint64_t> {
    const Node* given = node.Find(name);
    return given == nullptr ? usual : ReadWhole(*given, JoinKey(key, name), 0, UINT64_MAX);
  };
  DEME_ASSIGN_OR_RETURN(const uint64_t seed, read("seed", 1));
  DEME_ASSIGN_OR_RETURN(const uint64_t replicate, read("replicate", 0));
  creature.set_seed(seed);
  creature.set_replicate(replicate);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Creature> ReadCreatureNode(const Node& node, const std::string& key) {
  // First, since a later version may have other keys.
  if (const Node* format = node.Find("format_version")) {
    DEME_RETURN_IF_ERROR(CheckVersion(*format, JoinKey(key, "format_version"), kTaskFormatVersion));
  }
  const bool has_task = node.Find("task") != nullptr;
  std::vector<std::string> keys = {"format_version", "physics_version", "body",
                                   "brain",          "fitness",         "source"};
  if (has_task) keys.insert(keys.end(), {"task", "seed", "replicate"});
  DEME_RETURN_IF_ERROR(CheckKeys(node, key, keys));
  v1::Creature creature;
  if (has_task) DEME_RETURN_IF_ERROR(ReadTask(node, key, creature));
  DEME_ASSIGN_OR_RETURN(const Node* physics, Required(node, key, "physics_version"));
  DEME_RETURN_IF_ERROR(
      CheckVersion(*physics, JoinKey(key, "physics_version"),
                   has_task ? evolution::kTaskPhysicsVersion : voxel::kPhysicsVersion));
  creature.set_physics_version(*Decimal::Parse(physics->text)->ToWhole());
  DEME_ASSIGN_OR_RETURN(const Node* body, Required(node, key, "body"));
  DEME_ASSIGN_OR_RETURN(*creature.mutable_body(), ReadBodyNode(*body, JoinKey(key, "body")));
  // A task's rules depend on its world, so they are checked with the settings.
  if (!has_task) {
    DEME_RETURN_IF_ERROR(CheckBodyRules(creature.body(), body->place, JoinKey(key, "body")));
  }
  DEME_ASSIGN_OR_RETURN(const Node* brain, Required(node, key, "brain"));
  DEME_RETURN_IF_ERROR(
      (has_task ? ReadWaves : ReadNetwork)(*brain, JoinKey(key, "brain"), creature));
  // Nothing depends on the fitness, so one that is not a number counts as none.
  const Node* fitness = node.Find("fitness");
  const std::optional<Decimal> score =
      fitness != nullptr ? Decimal::Parse(fitness->text) : std::nullopt;
  if (score && score->ToFloat()) creature.set_fitness(*score->ToFloat());
  return creature;
}

Node CreatureNode(const v1::Creature& creature) {
  Node weights = Node::List();
  for (const float weight : creature.weights()) weights.items.push_back(FloatNode(weight));
  Node brain = Node::Mapping();
  if (creature.has_task()) {
    brain.Add("kind", Node::String(kWaves));
  } else {
    brain.Add("inputs", Node::Whole(creature.inputs()));
    brain.Add("hidden_units", Node::Whole(creature.hidden_units()));
  }
  brain.Add("weights", std::move(weights));

  Node node = Node::Mapping();
  node.Add("format_version",
           Node::Whole(creature.has_task() ? kTaskFormatVersion : kFormatVersion));
  node.Add("physics_version", Node::Whole(creature.physics_version()));
  if (creature.has_task()) {
    node.Add("task", Node::String(creature.task()));
    node.Add("seed", Node::Whole(creature.seed()));
    node.Add("replicate", Node::Whole(creature.replicate()));
  }
  if (creature.has_fitness() && std::isfinite(creature.fitness())) {
    node.Add("fitness", FloatNode(creature.fitness()));
  }
  node.Add("body", BodyNode(creature.body()));
  node.Add("brain", std::move(brain));
  return node;
}

}  // namespace input

std::string CreatureJson(const v1::Creature& creature) {
  return input::IndentedJson(input::CreatureNode(creature));
}

absl::StatusOr<v1::Creature> ReadCreature(const std::string& text, const std::string& file_name) {
  DEME_ASSIGN_OR_RETURN(const input::Node node,
                        input::ParseDocument(text, input::Place::In(file_name)));
  if (node.is_null()) return node.place.Error("", "the file is empty");
  return input::ReadCreatureNode(node, "");
}

absl::StatusOr<v1::Creature> ReadCreatureFile(const std::string& path) {
  DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(path));
  return ReadCreature(bytes, path);
}

}  // namespace deme
