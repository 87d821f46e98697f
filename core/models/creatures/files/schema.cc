#include "core/models/creatures/files/schema.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/key_needs.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/key_use.h"
#include "core/models/creatures/files/record_size.h"
#include "core/models/creatures/files/rules_form.h"
#include "core/models/creatures/files/task_worlds.h"
#include "core/models/creatures/gym/tasks.h"

namespace deme {
namespace {

using input::Change;
using MapElites = v1::Evolution::MapElites;

bool IsKey(const input::Field* field, int number) {
  return field == v1::Evolution::descriptor()->FindFieldByNumber(number);
}

void FollowInTerrain(int changed, v1::Terrain& terrain) {
  // It has a kind or a file, so setting one takes the other away.
  if (changed == v1::Terrain::kKindFieldNumber) terrain.clear_file();
  if (changed == v1::Terrain::kFileFieldNumber && terrain.has_file()) {
    terrain.set_kind(v1::Terrain::FLAT);
  }
}

// An axis has a descriptor or a measure.
void FollowInArchive(int changed, MapElites& archive) {
  if (changed == MapElites::kXFieldNumber) archive.clear_x_measure();
  if (changed == MapElites::kYFieldNumber) archive.clear_y_measure();
}

void FitTo(const v1::Body& body, v1::Evolution& evolution) {
  evolution.set_width(body.width());
  evolution.set_height(body.height());
}

// The keys that follow come later in the schema, so where they are given they replace these.
void FollowInEvolution(int changed, v1::Evolution& evolution) {
  if (changed == v1::Evolution::kBodyFieldNumber && evolution.has_body()) {
    FitTo(evolution.body(), evolution);
  }
  if (changed == v1::Evolution::kStartFromFieldNumber && evolution.has_start_from()) {
    const v1::Creature creature = evolution.start_from();
    evolution = evolution::FittedTo(creature, std::move(evolution));
  }
  // There is always a terrain, so that its keys can be set.
  if (evolution.terrain().empty()) input::FillDefaults(*evolution.add_terrain());
}

class Schema final : public ModelSchema {
 public:
  Schema() : ModelSchema("generations") {}

  bool ListsPopulations() const override { return true; }

  void AddDefaults(Message& settings) const override {
    input::FillDefaults(*static_cast<v1::Evolution&>(settings).add_terrain());
  }

  void Follow(const Field* field, Message& section) const override {
    if (section.GetDescriptor() == v1::Terrain::descriptor()) {
      FollowInTerrain(field->number(), static_cast<v1::Terrain&>(section));
    } else if (section.GetDescriptor() == MapElites::descriptor()) {
      FollowInArchive(field->number(), static_cast<MapElites&>(section));
    } else if (field == v1::Ppo::descriptor()->FindFieldByNumber(v1::Ppo::kPresetFieldNumber)) {
      evolution::FollowPreset(static_cast<v1::Ppo&>(section));
    } else if (section.GetDescriptor() == v1::Evolution::descriptor()) {
      FollowInEvolution(field->number(), static_cast<v1::Evolution&>(section));
    }
  }

  bool IsDerived(const Field* field, const Message& section) const override {
    if (section.GetDescriptor() == v1::Ppo::descriptor())
      return static_cast<const v1::Ppo&>(section).preset() != v1::Ppo::DEME;
    if (section.GetDescriptor() != v1::Evolution::descriptor()) return false;
    const auto& evolution = static_cast<const v1::Evolution&>(section);
    const int number = field->number();
    return (evolution.has_body() || evolution.has_start_from()) &&
           (number == v1::Evolution::kWidthFieldNumber ||
            number == v1::Evolution::kHeightFieldNumber ||
            number == v1::Evolution::kHiddenUnitsFieldNumber ||
            number == v1::Evolution::kGroundSensesFieldNumber);
  }

  const input::FileForm* FormOf(const Field* field) const override {
    return CreatureFileForm(field);
  }

  SectionFinder FinderOf(const Field* field) const override {
    return field->message_type() == v1::TaskRules::descriptor() ? input::FindRules : nullptr;
  }

  void Complete(Message& settings) const override {
    evolution::AdoptTask(static_cast<v1::Evolution&>(settings));
  }

  absl::Status LoadFiles(input::Draft& draft) const override {
    DEME_RETURN_IF_ERROR(evolution::CheckOneProblem(draft));
    return input::LoadTaskWorlds<v1::Evolution>(draft);
  }

  std::vector<std::string> ChoicesOf(const Field* field) const override {
    return IsKey(field, v1::Evolution::kTaskFieldNumber) ? TaskNames() : std::vector<std::string>();
  }

  bool IsOptional(const Field* field) const override {
    // Of `endings`, `none` means that there are none.
    if (field->containing_type() == v1::TaskRules::descriptor())
      return !field->is_repeated() && field->number() != v1::TaskRules::kEndingsFieldNumber &&
             field->number() != v1::TaskRules::kSensesFieldNumber;
    if (field->containing_type() == MapElites::descriptor()) return !field->has_default_value();
    return IsKey(field, v1::Evolution::kMaxStepsFieldNumber) ||
           IsKey(field, v1::Evolution::kTaskFieldNumber) ||
           IsKey(field, v1::Evolution::kBrainFieldNumber) || ModelSchema::IsOptional(field);
  }

  std::optional<std::string> ImpliedKey(const Field* field,
                                        const std::string& text) const override {
    if (field->enum_type() == MapElites::Descriptor_descriptor() &&
        std::ranges::count(input::ChoicesOf(field), input::PlainName(text)) == 0) {
      return input::NameOf(field) + "_measure";
    }
    if (field->message_type() != v1::Terrain::descriptor()) return std::nullopt;
    return absl::StrContains(text, '.') ? "file" : "kind";
  }

  std::string WhyUnused(const input::KeyPath& key, const Message& settings) const override {
    return evolution::WhyUnused(key, static_cast<const v1::Evolution&>(settings));
  }

  // A task's rules may be pasted whole, whatever the brain. It is true of `cma_es` that it keeps
  // a given body.
  bool MayStandUnused(const input::KeyPath& key) const override {
    return input::IsAmong(key, "rules.senses rules.sight evolve_body");
  }

  absl::StatusOr<std::string> ReadName(const Field* mapping,
                                       const std::string& typed) const override {
    DEME_RETURN_IF_ERROR(input::CheckNotCutAtComma(typed));
    return ModelSchema::ReadName(mapping, typed);
  }

  std::optional<Fault> FaultOfNewJob(const Message& settings,
                                     const v1::Record& record) const override {
    return evolution::FaultOfRecordSize(static_cast<const v1::Evolution&>(settings), record);
  }

  // A terrain's kind comes before its file. A complete experiment has `flat` beside each file.
  absl::Status CheckTogether(const std::vector<Change>& changes) const override {
    std::string shaped_terrain;
    for (const Change& change : changes) {
      if (change.key.steps().empty() ||
          change.key.field()->containing_type() != v1::Terrain::descriptor()) {
        continue;
      }
      const std::string terrain = change.key.text().substr(0, change.key.text().rfind('.'));
      if (change.key.field()->number() == v1::Terrain::kKindFieldNumber &&
          std::get<input::Value>(change.edit) != input::Value(uint64_t{v1::Terrain::FLAT})) {
        shaped_terrain = terrain;
      } else if (std::holds_alternative<Change::File>(change.edit) && terrain == shaped_terrain) {
        return change.place.Error(change.key.text(),
                                  "a terrain has a `kind` or a `file`, not both");
      }
    }
    return absl::OkStatus();
  }
};

}  // namespace

const input::FileForm* CreatureFileForm(const input::Field* field) {
  if (field->message_type() == v1::Creature::descriptor()) return &input::CreatureForm();
  if (field->message_type() == v1::Body::descriptor()) return &input::BodyForm();
  if (field->message_type() == v1::World::descriptor()) return &input::WorldForm();
  if (field->message_type() == v1::TaskWorld::descriptor()) return &input::TaskWorldForm();
  if (field->message_type() == v1::TaskWorlds::descriptor()) return &input::TaskWorldsForm();
  return input::RulesForm(field);
}

std::vector<std::string> TaskNames() {
  std::vector<std::string> names;
  for (const gym::Task& task : gym::Tasks()) names.emplace_back(task.name);
  return names;
}

const ModelSchema& CreaturesSchema() {
  static const Schema schema;
  return schema;
}

}  // namespace deme
