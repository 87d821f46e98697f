#include "core/models/creatures/files/creature_file.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <string_view>

#include "absl/strings/numbers.h"
#include "core/base/number_text.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/key_path.h"
#include "core/experiment/value.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/trial_keys.h"
#include "core/models/creatures/rules/task_rules.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme {
namespace input {
namespace {

// A file has the earliest version that can hold it. The second adds tasks, CPPNs and lists, and the
// third the keys of its trials.
constexpr uint64_t kFormatVersion = 3;
constexpr char kListKey[] = "creatures";

Node FloatNode(float value) {
  // Many JSON libraries read "-0" as the integer 0.
  if (value == 0 && std::signbit(value)) return Node::Literal("-0.0");
  return std::isfinite(value) ? Node::Literal(NumberText(value)) : Node();
}

Node FloatsNode(const google::protobuf::RepeatedField<float>& values) {
  Node list = Node::List();
  for (const float value : values) list.items.push_back(FloatNode(value));
  return list;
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

// `whose` describes what has them.
absl::Status ReadFloats(const Node& list, const std::string& key, int count,
                        const std::string& whose, google::protobuf::RepeatedField<float>& floats) {
  if (!list.is_list() || std::ssize(list.items) != count) {
    return list.place.Error(
        key, absl::StrCat(whose, " has a list of ", count, " weights, but found ",
                          list.is_list() ? absl::StrCat(list.items.size()) : list.Describe()));
  }
  for (const Node& item : list.items) {
    const std::string item_key = absl::StrCat(key, ".", floats.size());
    DEME_ASSIGN_OR_RETURN(const Decimal number, ReadDecimal(item, item_key));
    const std::optional<float> weight = number.ToFloat();
    if (!weight) return item.place.Error(item_key, "too large for a 32-bit float");
    floats.Add(*weight);
  }
  return absl::OkStatus();
}

absl::Status ReadWeights(const Node& brain, const std::string& key, int count,
                         const std::string& whose, v1::Creature& creature) {
  DEME_ASSIGN_OR_RETURN(const Node* weights, Required(brain, key, "weights"));
  return ReadFloats(*weights, JoinKey(key, "weights"), count, whose, *creature.mutable_weights());
}

absl::Status ReadCppn(const Node& list, const std::string& key, v1::Creature& creature) {
  DEME_RETURN_IF_ERROR(
      ReadFloats(list, key, evolution::kCppnGenes, "a CPPN", *creature.mutable_cppn()));
  const absl::Status sound = evolution::CheckCppn(evolution::GenomeOf(creature).cppn);
  return sound.ok() ? sound : list.place.Error(key, MessageOf(sound));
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

absl::Status ReadTaskBrain(const Node& brain, const std::string& key, v1::Creature& creature) {
  DEME_RETURN_IF_ERROR(CheckKeys(brain, key, {"kind", "hidden_units", "weights"}));
  creature.set_brain(v1::Evolution::WAVES);
  if (const Node* kind = brain.Find("kind")) {
    const Field* field = v1::Evolution::descriptor()->FindFieldByName("brain");
    DEME_ASSIGN_OR_RETURN(const Value value, ReadValue(*kind, field, JoinKey(key, "kind")));
    creature.set_brain(static_cast<v1::Evolution::Brain>(std::get<uint64_t>(value)));
  }
  std::string whose = absl::StrCat("a `", evolution::BrainName(creature.brain()), "` brain for ",
                                   creature.body().cells().size(), " cells");
  if (IsNetwork(static_cast<brains::Kind>(creature.brain()))) {
    DEME_ASSIGN_OR_RETURN(const int units,
                          ReadBrainSize(brain, key, "hidden_units", "hidden_units", 0));
    creature.set_hidden_units(units);
    absl::StrAppend(&whose, " in ", creature.task(), ", with ", units, " hidden units,");
  }
  const absl::StatusOr<gym::Task> task =
      gym::WithRules(*gym::FindTask(creature.task()), creature.settings().rules());
  if (!task.ok()) return brain.place.Error("", MessageOf(task.status()));
  const brains::Layout layout = evolution::LayoutOf(evolution::FittedTo(creature, {}), *task);
  return ReadWeights(brain, key, layout.weights(), whose, creature);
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
  const Node* draws = node.Find("draws");
  if (draws == nullptr) return absl::OkStatus();
  for (const Node& item : draws->items) {
    double draw = 0;
    if (absl::SimpleAtod(item.text, &draw) && std::abs(draw) < 1e9 && draw == std::floor(draw))
      creature.add_draws(static_cast<int>(draw));
  }
  if (!draws->is_list() || creature.draws_size() != std::ssize(draws->items))
    return draws->place.Error(JoinKey(key, "draws"), "expected a list of whole numbers");
  return absl::OkStatus();
}

// This comes first, since a later version may have other keys.
absl::Status CheckFormat(const Node& node, const std::string& key) {
  const Node* format = node.Find("format_version");
  return format == nullptr ? absl::OkStatus()
                           : CheckVersion(*format, JoinKey(key, "format_version"), kFormatVersion);
}

// `settings` are those of the list that it is in.
absl::StatusOr<v1::Creature> ReadOne(const Node& node, const std::string& key,
                                     v1::Evolution settings = {}) {
  DEME_RETURN_IF_ERROR(CheckFormat(node, key));
  const bool has_task = node.Find("task") != nullptr;
  std::vector<std::string> keys = {"format_version", "physics_version", "body", "brain",
                                   "fitness",        "source",          "cppn", "id"};
  if (has_task) keys.insert(keys.end(), {"task", "seed", "replicate", "draws"});
  std::ranges::copy(evolution::TrialKeyNames(), std::back_inserter(keys));
  DEME_RETURN_IF_ERROR(CheckKeys(node, key, keys));
  v1::Creature creature;
  DEME_RETURN_IF_ERROR(evolution::ReadTrialKeys(node, settings));
  if (settings.ByteSizeLong() > 0) *creature.mutable_settings() = std::move(settings);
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
      (has_task ? ReadTaskBrain : ReadNetwork)(*brain, JoinKey(key, "brain"), creature));
  if (const Node* cppn = node.Find("cppn"))
    DEME_RETURN_IF_ERROR(ReadCppn(*cppn, JoinKey(key, "cppn"), creature));
  if (const Node* id = node.Find("id")) {
    DEME_ASSIGN_OR_RETURN(const uint64_t number, ReadWhole(*id, JoinKey(key, "id"), 0, INT64_MAX));
    creature.set_id(static_cast<int64_t>(number));
  }
  // Nothing depends on the fitness, so one that is not a number counts as none.
  const Node* fitness = node.Find("fitness");
  const std::optional<Decimal> score =
      fitness != nullptr ? Decimal::Parse(fitness->text) : std::nullopt;
  if (score && score->ToFloat()) creature.set_fitness(*score->ToFloat());
  return creature;
}

uint64_t VersionFor(const v1::Creature& creature) {
  if (creature.has_settings() || !creature.draws().empty()) return 3;
  return creature.has_task() || creature.has_id() || !creature.cppn().empty() ? 2 : 1;
}

Node NodeOfOne(const v1::Creature& creature, bool with_settings = true) {
  Node brain = Node::Mapping();
  if (creature.has_task()) {
    brain.Add("kind", Node::String(evolution::BrainName(creature.brain())));
  } else {
    brain.Add("inputs", Node::Whole(creature.inputs()));
  }
  if (creature.has_hidden_units()) brain.Add("hidden_units", Node::Whole(creature.hidden_units()));
  brain.Add("weights", FloatsNode(creature.weights()));

  Node node = Node::Mapping();
  node.Add("format_version", Node::Whole(VersionFor(creature)));
  node.Add("physics_version", Node::Whole(creature.physics_version()));
  if (creature.has_task()) {
    node.Add("task", Node::String(creature.task()));
    node.Add("seed", Node::Whole(creature.seed()));
    node.Add("replicate", Node::Whole(creature.replicate()));
  }
  if (!creature.draws().empty()) {
    Node draws = Node::List();
    for (const int draw : creature.draws())
      draws.items.push_back(Node::Literal(std::to_string(draw)));
    node.Add("draws", std::move(draws));
  }
  if (creature.has_id()) node.Add("id", Node::Whole(creature.id()));
  if (creature.has_fitness() && std::isfinite(creature.fitness())) {
    node.Add("fitness", FloatNode(creature.fitness()));
  }
  node.Add("body", BodyNode(creature.body()));
  node.Add("brain", std::move(brain));
  if (!creature.cppn().empty()) node.Add("cppn", FloatsNode(creature.cppn()));
  if (with_settings) evolution::WriteTrialKeys(creature.settings(), node);
  return node;
}

}  // namespace

absl::StatusOr<v1::Creature> ReadCreatureNode(const Node& node, const std::string& key) {
  const Node* list = node.is_list() ? &node : node.Find(kListKey);
  if (list == nullptr) return ReadOne(node, key);
  const std::string list_key = list == &node ? key : JoinKey(key, kListKey);
  v1::Evolution shared;
  if (list != &node) {
    DEME_RETURN_IF_ERROR(CheckFormat(node, key));
    std::vector<std::string> keys = {"format_version", kListKey, "source"};
    std::ranges::copy(evolution::TrialKeyNames(), std::back_inserter(keys));
    DEME_RETURN_IF_ERROR(CheckKeys(node, key, keys));
    DEME_RETURN_IF_ERROR(evolution::ReadTrialKeys(node, shared));
  }
  if (!list->is_list() || list->items.empty())
    return list->place.Error(list_key, "expected a list of at least one creature");
  std::vector<v1::Creature> creatures;
  for (const Node& item : list->items) {
    const std::string item_key = JoinKey(list_key, std::to_string(creatures.size()));
    DEME_ASSIGN_OR_RETURN(creatures.emplace_back(), ReadOne(item, item_key, shared));
  }
  return evolution::Together(std::move(creatures));
}

Node CreatureNode(const v1::Creature& creature) {
  if (creature.others().empty()) return NodeOfOne(creature);
  // A population's world is written once.
  const bool is_shared = std::ranges::all_of(creature.others(), [&](const v1::Creature& other) {
    return google::protobuf::util::MessageDifferencer::Equals(other.settings(),
                                                              creature.settings());
  });
  Node list = Node::List();
  list.items.push_back(NodeOfOne(creature, !is_shared));
  for (const v1::Creature& other : creature.others())
    list.items.push_back(NodeOfOne(other, !is_shared));
  Node node = Node::Mapping();
  node.Add("format_version", Node::Whole(is_shared && !creature.has_settings() ? 2 : 3));
  node.Add(kListKey, std::move(list));
  if (is_shared) evolution::WriteTrialKeys(creature.settings(), node);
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

}  // namespace deme
