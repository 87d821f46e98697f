#include "core/models/creatures/files/trial_keys.h"

#include <google/protobuf/util/field_mask_util.h>

#include <algorithm>
#include <array>

#include "core/experiment/binder.h"
#include "core/experiment/experiment_node.h"
#include "core/models/creatures/evolution/conversions.h"

namespace deme::evolution {
namespace {

// Null if it has its default. A file without `checks` is from before there were any.
input::Node NodeOfKey(const v1::Evolution& keys, const std::string& name) {
  if (name != "checks")
    return input::SettingNode(keys, v1::Evolution::descriptor()->FindFieldByName(name));
  return keys.has_checks() && keys.checks() ? input::Node::Literal("true") : input::Node();
}

v1::Evolution WithoutDefaults(const v1::Evolution& settings) {
  google::protobuf::FieldMask mask;
  for (const std::string& name : TrialKeyNames()) {
    if (!NodeOfKey(settings, name).is_null()) mask.add_paths(name);
  }
  v1::Evolution keys;
  google::protobuf::util::FieldMaskUtil::MergeMessageTo(settings, mask, {}, &keys);
  return keys;
}

}  // namespace

const std::vector<std::string>& TrialKeyNames() {
  static const std::vector<std::string> names = {
      "checks",  "trials",        "noise",   "objective", "settle_time", "trial_time",
      "physics", "terrain_score", "terrain", "rules",     "world"};
  return names;
}

v1::Evolution TrialKeysOf(const v1::Evolution& settings) {
  v1::Evolution keys = WithoutDefaults(settings);
  keys.clear_checks();
  if (settings.has_task() && settings.checks()) keys.set_checks(true);
  return keys;
}

v1::Evolution SettingsOf(const v1::Creature& creature) {
  v1::Evolution settings = creature.settings();
  if (creature.has_task()) {
    settings.set_task(creature.task());
    settings.set_checks(settings.has_checks());
  }
  return FittedTo(creature, settings);
}

absl::Status ReadTrialKeys(const input::Node& mapping, v1::Evolution& keys) {
  bool has_any = false;
  for (const std::string& name : TrialKeyNames()) {
    const input::Node* node = mapping.Find(name);
    if (node == nullptr) continue;
    DEME_ASSIGN_OR_RETURN(const auto bound, input::Binder({}).Read(
                                                input::KeyPath::Known("evolution." + name), *node));
    for (const input::Change& change : bound.changes) DEME_RETURN_IF_ERROR(Apply(change, keys));
    has_any = true;
  }
  if (has_any) keys = WithoutDefaults(keys);
  return absl::OkStatus();
}

void WriteTrialKeys(const v1::Evolution& keys, input::Node& mapping) {
  for (const std::string& name : TrialKeyNames()) {
    if (input::Node node = NodeOfKey(keys, name); !node.is_null())
      mapping.Add(name, std::move(node));
  }
}

std::string KeyOfSearchIn(const v1::Evolution& settings) {
  constexpr std::array kOfRobot = {"task",   "worlds", "body",         "start_from",   "width",
                                   "height", "brain",  "hidden_units", "ground_senses"};
  for (const input::Field* field : input::KeysOf(v1::Evolution::descriptor())) {
    std::string name = input::NameOf(field);
    if (std::ranges::count(TrialKeyNames(), name) + std::ranges::count(kOfRobot, name) == 0 &&
        !input::SettingNode(settings, field).is_null())
      return name;
  }
  return "";
}

}  // namespace deme::evolution
