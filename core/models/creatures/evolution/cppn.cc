#include "core/models/creatures/evolution/cppn.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/refusal.h"
#include "core/math/bulk_draws.h"
#include "core/math/elementary.h"
#include "core/math/exponential.h"

namespace deme::evolution {
namespace {

constexpr auto kCppnFunctions = std::to_array<double (*)(double)>({
    [](double x) { return x; },
    [](double x) { return std::abs(x); },
    [](double x) { return HyperbolicTangent(x); },
    [](double x) { return SineCosineOfTurns(x / 2).sine; },
    [](double x) { return 2 * Exponential(-x * x) - 1; },
});

constexpr double kConnectedShare = 0.4;
constexpr double kRemovalChance = 0.2;
constexpr double kShiftSd = 0.5;
// Keeps any finite genes from overflowing.
constexpr double kLargestSum = 100;

// The genes of a node or of a material.
struct GeneGroup {
  size_t first = 0;
  size_t size = 0;
};

constexpr auto kGeneGroups = [] {
  std::array<GeneGroup, kCppnNodes + voxel::kMaterials> groups;
  size_t first = 0;
  for (size_t i = 0; i < groups.size(); first += groups[i++].size) {
    groups[i] = {first, kCppnInputs + (i < kCppnNodes ? 1 + i : kCppnNodes)};
  }
  return groups;
}();
static_assert(kGeneGroups.back().first + kGeneGroups.back().size == kCppnGenes);

bool IsFunction(size_t gene) {
  return std::ranges::count(std::span(kGeneGroups).first(kCppnNodes), gene, &GeneGroup::first) > 0;
}

float RandomFunction(Random& random) {
  return static_cast<float>(random.Below(kCppnFunctions.size()));
}

voxel::Material MaterialAt(std::span<const float> genes, double x, double y) {
  std::array<double, kCppnInputs + kCppnNodes> values = {x, y, std::sqrt(x * x + y * y), 1};
  const auto weigh = [&](size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += genes[i] * values[i];
    genes = genes.subspan(count);
    return std::clamp(sum, -kLargestSum, kLargestSum);
  };
  for (size_t node = kCppnInputs; node < values.size(); ++node) {
    const auto function = kCppnFunctions[static_cast<size_t>(genes.front())];
    genes = genes.subspan(1);
    values[node] = function(weigh(node));
  }
  std::array<double, voxel::kMaterials> sums{};
  for (double& sum : sums) sum = weigh(values.size());
  return static_cast<voxel::Material>(std::ranges::max_element(sums) - sums.begin());
}

}  // namespace

absl::Status CheckCppn(std::span<const float> genes) {
  if (genes.size() != kCppnGenes) {
    return Refusal("a CPPN has ", kCppnGenes, " genes, not ", genes.size());
  }
  for (size_t i = 0; i < genes.size(); ++i) {
    const float gene = genes[i];
    if (!std::isfinite(gene)) return Refusal("gene ", i, " of the CPPN is not a finite number");
    if (IsFunction(i) && (gene != std::floor(gene) || gene < 0 || gene >= kCppnFunctions.size())) {
      return Refusal("gene ", i, " of the CPPN must be the number of a function, from 0 to ",
                     kCppnFunctions.size() - 1);
    }
  }
  return absl::OkStatus();
}

std::vector<float> RandomCppn(Random& random) {
  std::vector<float> genes(kCppnGenes);
  for (size_t i = 0; i < genes.size(); ++i) {
    if (IsFunction(i)) {
      genes[i] = RandomFunction(random);
    } else if (random.Chance(kConnectedShare)) {
      genes[i] = static_cast<float>(ZigguratNormal(random));
    }
  }
  return genes;
}

void MutateCppn(Random& random, std::span<float> genes) {
  const size_t i = random.Below(genes.size());
  if (IsFunction(i)) {
    genes[i] = RandomFunction(random);
  } else if (genes[i] != 0 && random.Chance(kRemovalChance)) {
    genes[i] = 0;
  } else if (genes[i] != 0 || random.Chance(kRemovalChance)) {
    genes[i] += static_cast<float>(kShiftSd * ZigguratNormal(random));
  }
}

void CrossCppn(std::span<const float> mate, Random& random, std::span<float> genes) {
  for (const auto [first, size] : kGeneGroups) {
    if (random.Chance(0.5)) std::ranges::copy(mate.subspan(first, size), &genes[first]);
  }
}

void DrawBody(std::span<const float> genes, voxel::Body& body) {
  for (int cell = 0; cell < body.size(); ++cell) {
    const int row = cell / body.width;
    const int column = cell % body.width;
    // Whole numbers first, so that mirrored cells get exactly opposite places.
    body.cells[cell] = MaterialAt(genes, (2.0 * column + 1 - body.width) / body.width,
                                  (body.height - 1 - 2.0 * row) / body.height);
  }
}

}  // namespace deme::evolution
