#include "core/models/ecosystem/runs/species.h"

#include <array>

namespace deme {
namespace {

struct BuiltIn {
  const char* name;
  const char* colour;
  double speed;
  std::array<double, 4> shares;
};

// The species of Sim (github.com/Alixanb/evolution).
constexpr std::array<BuiltIn, 4> kBuiltIns = {{
    {"seeker", "#50b6c9", 5, {0.5, 0.25, 0.5, 0.25}},
    {"raider", "#ec2626", 5, {0.75, 0, 0.25, 0}},
    {"swift", "#e9d628", 8, {0.5, 0.75, 0.5, 0.25}},
    {"titan", "#b77be8", 3, {0.75, 1, 0.75, 0}},
}};

}  // namespace

std::vector<v1::Ecosystem::Species> BuiltInSpecies() {
  std::vector<v1::Ecosystem::Species> table;
  for (const BuiltIn& built_in : kBuiltIns) {
    v1::Ecosystem::Species& species = table.emplace_back();
    species.set_name(built_in.name);
    species.set_colour(built_in.colour);
    species.set_speed(built_in.speed);
    for (size_t other = 0; other < kBuiltIns.size(); ++other) {
      v1::Ecosystem::Fraction* share = species.add_shares();
      share->set_name(kBuiltIns[other].name);
      share->set_value(built_in.shares[other]);
    }
  }
  return table;
}

v1::Ecosystem DefaultEcosystem() {
  v1::Ecosystem settings;
  for (const v1::Ecosystem::Species& species : BuiltInSpecies()) {
    *settings.add_species() = species;
    v1::Ecosystem::Headcount* headcount = settings.add_population();
    headcount->set_name(species.name());
    headcount->set_value(kDefaultHeadcount);
  }
  return settings;
}

}  // namespace deme
