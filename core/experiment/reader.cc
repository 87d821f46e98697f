#include "core/experiment/reader.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>

#include "core/experiment/binder.h"
#include "core/experiment/design_reader.h"
#include "core/experiment/draft.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/former_defaults.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/experiment/target_keys.h"
#include "core/experiment/unused_keys.h"
#include "core/model/registry.h"

namespace deme {
namespace input {
namespace {

// The mapping of counts that has `key`, unless that is within a list.
std::optional<KeyPath> CountsAround(const KeyPath& key) {
  const std::vector<Step>& steps = key.steps();
  if (steps.size() < 2 || std::ranges::count(steps, Step::kWhole, &Step::index) < std::ssize(steps))
    return std::nullopt;
  const Step& outer = steps[steps.size() - 2];
  if (outer.name.empty() || !RulesOfMapping(outer.field).is_counts) return std::nullopt;
  return KeyPath::Known(key.text().substr(0, key.text().rfind('.')));
}

// Where an experiment comes from.
struct Origin {
  // If so, a key that it lacks did not exist when it ran.
  bool is_stored = false;
  // Whether a user has just written it, so that it can be mended.
  bool is_typed = false;
  // For a form: the keys to pass over. Reading adds those that prove to have no effect.
  std::set<KeyPath>* idle = nullptr;
};

class ExperimentReader {
 public:
  ExperimentReader(Loaders loaders, const std::string& file_name, Origin origin,
                   ReadPurpose purpose)
      : binder_(std::move(loaders)), origin_(origin), purpose_(std::move(purpose)) {
    FillDefaults(experiment());
    const Node stem = Node::String(std::filesystem::path(file_name).stem().string());
    if (!stem.text.empty() && ReadValue(stem, KeyPath::Known("name").field(), "").ok()) {
      experiment().set_name(stem.text);
    }
  }

  absl::StatusOr<Design> Read(const Node& root, const std::vector<std::string>& overrides) {
    DEME_RETURN_IF_ERROR(Set(KeyPath(), root));
    for (const std::string& assignment : overrides) DEME_RETURN_IF_ERROR(Override(assignment));
    parts_.places.Note(KeyPath(), root.place.AtLine(0));
    DEME_RETURN_IF_ERROR(CheckHasOneModel(root));
    DEME_RETURN_IF_ERROR(KeepFormerDefaults());
    for (const Change& change : changes_) DEME_RETURN_IF_ERROR(CheckNames(change, experiment()));
    SubjectOf(experiment()).schema.Complete(MutableSettingsIn(experiment()));
    DEME_RETURN_IF_ERROR(CompleteTarget(parts_.places, experiment()));
    if (purpose_.continues) KeepStoredTarget(*purpose_.continues, experiment());
    DEME_RETURN_IF_ERROR(ReadDesign(binder_, overridden_, parts_));
    DEME_RETURN_IF_ERROR(LoadModelFiles(binder_.loaders(), parts_));
    DEME_ASSIGN_OR_RETURN(const auto whole, CompleteDesign(std::move(parts_)));
    if (purpose_.is_to_run) DEME_RETURN_IF_ERROR(CheckAllIsUsed(*whole, root.place));
    if (purpose_.is_to_run && !purpose_.continues) DEME_RETURN_IF_ERROR(CheckNewJob(*whole));
    return Design(whole);
  }

 private:
  v1::Experiment& experiment() { return parts_.experiment; }

  absl::Status KeepFormerDefaults() {
    for (const auto& [key, former] : FormerDefaults()) {
      const Field* outermost = key.steps()[0].field;
      if (parts_.places.Has(key.text()) ||
          (key.steps().size() > 1 &&
           !v1::Experiment::GetReflection()->HasField(experiment(), outermost))) {
        continue;
      }
      // Only a key that has a default is in every experiment that was stored since it came.
      const std::optional<Value> if_lacking =
          key.field()->has_default_value() ? std::optional(former) : std::nullopt;
      std::optional<Value> ran_with = origin_.is_stored ? if_lacking : std::nullopt;
      if (purpose_.continues && SchemaOf(key.field()).AffectsResults(key.field())) {
        ran_with = ValueAt(key, *purpose_.continues);
        if (!ran_with) ran_with = if_lacking;
      }
      if (ran_with == former) DEME_RETURN_IF_ERROR(Apply({key, {}, former}, experiment()));
    }
    return absl::OkStatus();
  }

  absl::Status CheckAllIsUsed(Design::Parts& whole, const Place& source) const {
    const std::vector<UnusedKey> all = UnusedKeys(whole, changes_);
    const KeyPath model = KeyPath::Known(SubjectOf(whole.experiment).name);
    for (const UnusedKey& unused : all) {
      if (origin_.idle != nullptr && unused.key.IsWithin(model) && !unused.is_in_design &&
          unused.place.file == source.file) {
        origin_.idle->insert(unused.key);
      }
    }
    for (const UnusedKey& unused : all) {
      // What else differs from the stored experiment is refused for that.
      if (purpose_.continues &&
          (unused.is_in_design ||
           ValueAt(unused.key, *purpose_.continues) == ValueAt(unused.key, whole.experiment))) {
        continue;
      }
      if (origin_.is_typed || IsOverride(unused.place)) return unused.Error();
      whole.warnings.push_back(MessageOf(unused.Error()));
    }
    return absl::OkStatus();
  }

  absl::Status CheckHasOneModel(const Node& root) {
    std::vector<std::string> known;
    std::vector<std::string> given;
    for (const Model* model : AllModels()) {
      if (model->wraps_another) continue;
      known.push_back(model->name);
      const Field* field = SettingsField(*model, v1::Experiment::descriptor());
      if (v1::Experiment::GetReflection()->HasField(experiment(), field))
        given.push_back(model->name);
    }
    if (given.size() == 1) return absl::OkStatus();
    if (given.size() > 1) {
      return parts_.places.Error(given[1], absl::StrCat("an experiment has `", given[0], "` or `",
                                                        given[1], "`, not both"));
    }
    return parts_.places.Error("",
                               absl::StrCat(root.is_null() ? "the file is empty; " : "",
                                            "an experiment needs the key ", ListOf(known, "or")));
  }

  absl::Status Set(const KeyPath& key, const Node& node) {
    DEME_ASSIGN_OR_RETURN(Binder::Bound bound, binder_.Read(key, node));
    std::erase_if(bound.changes, [&](const Change& change) {
      return origin_.idle != nullptr && (origin_.idle->contains(change.key) ||
                                         origin_.idle->contains(change.key.OfEveryItem()));
    });
    // However a file spells its counts, a name that it leaves out counts 0.
    for (const Change& change : bound.changes) {
      const std::optional<KeyPath> counts = CountsAround(change.key);
      if (!counts || key != KeyPath()) continue;
      DEME_RETURN_IF_ERROR(Apply({*counts, {}, Change::Reset()}, experiment()));
    }
    for (Change& change : bound.changes) {
      DEME_RETURN_IF_ERROR(Apply(change, experiment()));
      parts_.places.Note(change.key, change.place);
      if (IsOverride(change.place) && !std::holds_alternative<Change::Touch>(change.edit)) {
        overridden_.push_back(change.key);
      }
      changes_.push_back(std::move(change));
    }
    return absl::OkStatus();
  }

  absl::Status Override(const std::string& assignment) {
    const Place place = Place::In(kOverrideFile);
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      return place.Error("", "expected KEY=VALUE, but found " + Quote(assignment));
    }
    DEME_ASSIGN_OR_RETURN(const KeyPath key, OverriddenKey(assignment.substr(0, equals), place));
    DEME_ASSIGN_OR_RETURN(const Node value,
                          ParseValue(assignment.substr(equals + 1), place, key.text()));
    return Set(key, value);
  }

  // The model's name may be left out. The first part, or what it is a slip for, says whether it
  // was.
  absl::StatusOr<KeyPath> OverriddenKey(const std::string& typed, const Place& place) {
    const std::string first = PlainName(typed.substr(0, typed.find_first_of(".[")));
    const Model* given = FindSubject(experiment());
    std::vector<std::string> names;
    std::map<std::string, KeyPath> sections;
    const auto add_keys = [&](const KeyPath& section, const google::protobuf::Descriptor* type) {
      for (const Field* field : KeysOf(type))
        sections.emplace(names.emplace_back(NameOf(field)), section);
    };
    add_keys(KeyPath(), v1::Experiment::descriptor());
    for (const Model* model : std::views::reverse(AllModels())) {
      if (given == nullptr ? !model->wraps_another : given == model)
        add_keys(KeyPath::Known(model->name), model->settings_type);
    }
    if (experiment().has_optimize())
      add_keys(KeyPath::Known("optimize"), v1::Optimize::descriptor());
    const auto section = sections.find(Nearest(first, names));
    if (section != sections.end()) return section->second.Below(typed, place);
    return (given == nullptr ? KeyPath() : KeyPath::Known(given->name)).Below(typed, place);
  }

  Binder binder_;
  Origin origin_;
  ReadPurpose purpose_;
  Design::Parts parts_;
  std::vector<Change> changes_;
  std::vector<KeyPath> overridden_;
};

absl::StatusOr<Design> ReadText(const std::string& text, const std::string& file_name,
                                const std::vector<std::string>& overrides, Loaders loaders,
                                const ReadPurpose& purpose) {
  DEME_ASSIGN_OR_RETURN(const Node root, ParseDocument(text, Place::In(file_name)));
  // A result folder's manifest stands for its experiment.
  const Node* in_manifest = root.Find("status") != nullptr ? root.Find("experiment") : nullptr;
  const Origin origin = {.is_stored = in_manifest != nullptr, .is_typed = in_manifest == nullptr};
  return ExperimentReader(std::move(loaders), file_name, origin, purpose)
      .Read(in_manifest != nullptr ? *in_manifest : root, overrides);
}

}  // namespace
}  // namespace input

absl::StatusOr<Design> ReadExperiment(const std::string& text, const ReadOptions& options) {
  return input::ReadText(text, options.file_name, options.overrides, {options.load, options.load},
                         options.purpose);
}

absl::StatusOr<FormReading> ReadForm(const std::string& text, const ReadOptions& options) {
  DEME_ASSIGN_OR_RETURN(const input::Node root,
                        input::ParseDocument(text, input::Place::In(options.file_name)));
  std::set<input::KeyPath> idle;
  while (true) {
    const size_t known = idle.size();
    absl::StatusOr<Design> design =
        input::ExperimentReader({options.load, options.load}, options.file_name,
                                {.is_typed = true, .idle = &idle}, options.purpose)
            .Read(root, options.overrides);
    // Other keys may follow from those, so it is read again without them.
    if (idle.size() > known) continue;
    DEME_RETURN_IF_ERROR(design.status());
    FormReading form = {*std::move(design)};
    for (const input::KeyPath& key : idle) form.dropped.insert(key.OfEveryItem().text());
    return form;
  }
}

absl::StatusOr<Design> ReadExperimentFile(const std::string& path,
                                          const std::vector<std::string>& overrides,
                                          const ReadPurpose& purpose) {
  DEME_ASSIGN_OR_RETURN(const std::string text, input::ReadBytes(path));
  const FileLoader beside_experiment = [&path](const std::string& name) {
    return input::ReadBytes((std::filesystem::path(path).parent_path() / name).string());
  };
  // A shell completes paths from the current folder, so look there first.
  const FileLoader from_here = [&](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(name, ignored) ? input::ReadBytes(name)
                                                  : beside_experiment(name);
  };
  return input::ReadText(text, path, overrides, {beside_experiment, from_here}, purpose);
}

absl::StatusOr<Design> WithOverrides(const v1::Experiment& experiment,
                                     const std::vector<std::string>& overrides) {
  return input::ExperimentReader({.for_overrides = input::ReadBytes}, "", {}, {})
      .Read(input::ExperimentNode(experiment, input::Defaults::kWrite), overrides);
}

absl::StatusOr<Design> ReadNewExperiment(const v1::Experiment& experiment) {
  return input::ExperimentReader({}, "", {}, {})
      .Read(input::ExperimentNode(experiment, input::Defaults::kWrite), {});
}

// Through the reader, so that there is one set of rules for files and for messages.
absl::StatusOr<Design> Design::Create(const v1::Experiment& experiment) {
  return input::ExperimentReader({}, "", {.is_stored = true}, {.is_to_run = false})
      .Read(input::ExperimentNode(experiment, input::Defaults::kWrite), {});
}

}  // namespace deme
