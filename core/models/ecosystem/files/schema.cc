#include "core/models/ecosystem/files/schema.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/key_needs.h"
#include "core/models/ecosystem/files/key_use.h"
#include "core/models/ecosystem/runs/species.h"

namespace deme {
namespace {

using input::MappingRules;

// For new species, in turn. They stand apart from the built-in species' colours.
constexpr std::array kPalette = {"#2e9e5b", "#f28e2b", "#3b5bdb", "#d6589f",
                                 "#8c6239", "#7f8c99", "#9acd32", "#0b7285"};

MappingRules BySpecies(bool is_counts, bool has_every_name) {
  MappingRules rules = {
      .noun = "species", .is_counts = is_counts, .has_every_name = has_every_name};
  for (const auto& species : BuiltInSpecies()) rules.first_names.push_back(species.name());
  return rules;
}

class Schema final : public ModelSchema {
 public:
  Schema() : ModelSchema("days") {}

  void AddDefaults(Message& settings) const override { settings.MergeFrom(DefaultEcosystem()); }

  // Gives each new species a colour and a headcount.
  void Complete(Message& settings) const override {
    auto& ecosystem = static_cast<v1::Ecosystem&>(settings);
    size_t colours = 0;
    for (v1::Ecosystem::Species& species : *ecosystem.mutable_species()) {
      if (!species.has_colour()) species.set_colour(kPalette[colours++ % kPalette.size()]);
      const auto headcount = input::KeyPath::Known("ecosystem.population." + species.name());
      if (input::ValueAt(headcount, ecosystem)) continue;
      input::Apply({headcount, {}, input::Value(uint64_t{0})}, ecosystem).IgnoreError();
    }
  }

  bool IsOptional(const Field* field) const override {
    return field->containing_type() == v1::Ecosystem::Event::descriptor() &&
           !field->is_repeated() && !field->has_default_value();
  }

  std::string WhyUnused(const input::KeyPath& key, const Message& settings) const override {
    return ecosystem::WhyUnused(key, static_cast<const v1::Ecosystem&>(settings));
  }

  // A new species needs a speed, and a share against every other.
  bool MayStandUnused(const input::KeyPath& key) const override {
    const auto is_new = [this](const input::Step& step) {
      return !step.name.empty() && std::ranges::count(by_species_.first_names, step.name) == 0;
    };
    return input::IsAmong(key, "species.speed species.shares") &&
           std::ranges::any_of(key.steps(), is_new);
  }

  const MappingRules& RulesOfMapping(const Field* mapping) const override {
    if (mapping->containing_type() == v1::Ecosystem::Event::descriptor()) return of_event_;
    return mapping->message_type() == v1::Ecosystem::Headcount::descriptor() ? population_
                                                                             : by_species_;
  }

  // A name is part of columns' names, and tools must read it as text in a cell.
  absl::StatusOr<std::string> ReadName(const Field* mapping,
                                       const std::string& typed) const override {
    absl::StatusOr<std::string> name = ModelSchema::ReadName(mapping, typed);
    if (!name.ok() || name->size() > kMaxSpeciesNameBytes || !absl::ascii_isalpha((*name)[0])) {
      return absl::InvalidArgumentError(
          absl::StrCat("a species' name starts with a letter and has at most ",
                       kMaxSpeciesNameBytes, " of a-z, 0-9 and _"));
    }
    if (absl::StrContains(" na nan null none inf infinity true false ", " " + *name + " ")) {
      return absl::InvalidArgumentError(
          "tables would not read as text with this name for a species; choose another");
    }
    return name;
  }

  absl::Status CheckDefined(const Field* /*mapping*/, const std::string& name,
                            const Message& settings) const override {
    const auto& all = static_cast<const v1::Ecosystem&>(settings).species();
    if (std::ranges::count(all, name, &v1::Ecosystem::Species::name) > 0) return absl::OkStatus();
    std::vector<std::string> names;
    for (const v1::Ecosystem::Species& species : all) names.push_back(species.name());
    return absl::InvalidArgumentError(
        input::Unknown("species", name, names) +
        " (new ones are defined under `ecosystem.species`, for all conditions alike)");
  }

 private:
  MappingRules by_species_ = BySpecies(/*is_counts=*/false, /*has_every_name=*/false);
  MappingRules of_event_ = BySpecies(/*is_counts=*/true, /*has_every_name=*/false);
  MappingRules population_ = BySpecies(/*is_counts=*/true, /*has_every_name=*/true);
};

}  // namespace

const ModelSchema& EcosystemSchema() {
  static const Schema schema;
  return schema;
}

}  // namespace deme
