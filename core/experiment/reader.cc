#include "core/experiment/reader.h"

#include <array>
#include <filesystem>

#include "core/experiment/binder.h"
#include "core/experiment/design_reader.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"

namespace deme {
namespace input {
namespace {

// For new species, in turn. They stand apart from the built-in species' colours.
constexpr std::array kPalette = {"#2e9e5b", "#f28e2b", "#3b5bdb", "#d6589f",
                                 "#8c6239", "#7f8c99", "#9acd32", "#0b7285"};

class ExperimentReader {
 public:
  ExperimentReader(Loaders loaders, const std::string& file_name) : binder_(std::move(loaders)) {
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
    if (experiment().has_ecosystem() && experiment().has_evolution()) {
      return parts_.places.Error("evolution",
                                 "an experiment has `ecosystem` or `evolution`, not both");
    }
    if (!experiment().has_ecosystem() && !experiment().has_evolution()) {
      return parts_.places.Error(
          "", absl::StrCat(root.is_null() ? "the file is empty; " : "",
                           "an experiment needs the key `ecosystem` or `evolution`"));
    }
    for (const Change& change : changes_) DEME_RETURN_IF_ERROR(CheckSpecies(change, experiment()));
    if (experiment().has_ecosystem()) DEME_RETURN_IF_ERROR(CompleteSpecies());
    DEME_RETURN_IF_ERROR(ReadDesign(binder_, pinned_, parts_));
    return CompleteDesign(std::move(parts_));
  }

 private:
  v1::Experiment& experiment() { return parts_.experiment; }

  absl::Status Set(const KeyPath& key, const Node& node) {
    DEME_ASSIGN_OR_RETURN(Binder::Bound bound, binder_.Read(key, node));
    // However a file spells its counts, a species that it leaves out starts at 0.
    const KeyPath population = KeyPath::Known("ecosystem.population");
    const auto is_count = [&](const Change& change) { return change.key.IsWithin(population); };
    if (key == KeyPath() && std::ranges::any_of(bound.changes, is_count)) {
      DEME_RETURN_IF_ERROR(Apply({population, {}, Change::Reset()}, experiment()));
    }
    for (Change& change : bound.changes) {
      DEME_RETURN_IF_ERROR(Apply(change, experiment()));
      parts_.places.Note(change.key, change.place);
      if (IsOverride(change.place) && !std::holds_alternative<Change::Touch>(change.edit)) {
        pinned_.push_back(change.key);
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
    const std::string typed = assignment.substr(0, equals);
    absl::StatusOr<KeyPath> key = KeyPath().Below(typed, place);
    if (!key.ok()) {
      absl::StatusOr<KeyPath> in_model = ModelKey(experiment()).Below(typed, place);
      if (!in_model.ok()) return key.status();
      key = std::move(in_model);
    }
    DEME_ASSIGN_OR_RETURN(const Node value,
                          ParseValue(assignment.substr(equals + 1), place, key->text()));
    return Set(*key, value);
  }

  // Gives each new species a colour and a headcount.
  absl::Status CompleteSpecies() {
    size_t colours = 0;
    for (v1::Ecosystem::Species& species : *experiment().mutable_ecosystem()->mutable_species()) {
      if (!species.has_colour()) species.set_colour(kPalette[colours++ % kPalette.size()]);
      const KeyPath headcount = KeyPath::Known("ecosystem.population." + species.name());
      if (ValueAt(headcount, experiment())) continue;
      DEME_RETURN_IF_ERROR(Apply({headcount, {}, Value(uint64_t{0})}, experiment()));
    }
    return absl::OkStatus();
  }

  Binder binder_;
  Design::Parts parts_;
  std::vector<Change> changes_;
  std::vector<KeyPath> pinned_;
};

absl::StatusOr<Design> ReadText(const std::string& text, const std::string& file_name,
                                const std::vector<std::string>& overrides, Loaders loaders) {
  DEME_ASSIGN_OR_RETURN(const Node root, ParseDocument(text, Place::In(file_name)));
  // A result folder's manifest stands for its experiment.
  const Node* in_manifest = root.Find("status") != nullptr ? root.Find("experiment") : nullptr;
  return ExperimentReader(std::move(loaders), file_name)
      .Read(in_manifest != nullptr ? *in_manifest : root, overrides);
}

}  // namespace
}  // namespace input

absl::StatusOr<Design> ReadExperiment(const std::string& text, const ReadOptions& options) {
  return input::ReadText(text, options.file_name, options.overrides, {options.load, options.load});
}

absl::StatusOr<Design> ReadExperimentFile(const std::string& path,
                                          const std::vector<std::string>& overrides) {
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
  return input::ReadText(text, path, overrides, {beside_experiment, from_here});
}

absl::StatusOr<Design> WithOverrides(const v1::Experiment& experiment,
                                     const std::vector<std::string>& overrides) {
  return input::ExperimentReader({.for_overrides = input::ReadBytes}, "")
      .Read(input::ExperimentNode(experiment, input::Defaults::kWrite), overrides);
}

// Through the reader, so that there is one set of rules for files and for messages.
absl::StatusOr<Design> Design::Create(const v1::Experiment& experiment) {
  return input::ExperimentReader({}, "").Read(
      input::ExperimentNode(experiment, input::Defaults::kWrite), {});
}

}  // namespace deme
