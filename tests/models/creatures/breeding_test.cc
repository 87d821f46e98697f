// Crossover, CPPNs and training, each against what can be worked out by hand.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "core/models/creatures/evolution/breeder.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/training/trainer.h"
#include "core/models/creatures/trial/genome_bytes.h"
#include "tests/models/creatures/tasks.h"

namespace deme::evolution {
namespace {

population::Birth BirthOf(uint32_t index) {
  return {.run = {7, 0}, .generation = 1, .index = index};
}

voxel::Genome Uniform(voxel::Material material, float weight, const Physics& physics) {
  voxel::Genome genome = {.body = {4, 3},
                          .weights = std::vector(physics.traits().weights(), weight)};
  std::fill_n(genome.body.cells.begin(), genome.body.size(), material);
  return genome;
}

TEST(Crossover, CutsTheGridStraightAndACellKeepsItsWave) {
  const v1::Evolution settings = Settings("task: 'Walker-v0' width: 4 height: 3");
  const auto physics = PhysicsOf(settings);
  const Breeder breeder(settings, *physics);
  std::set<std::string> cuts;
  for (uint32_t index = 0; index < 200; ++index) {
    const voxel::Genome child =
        breeder.Cross(Uniform(voxel::Material::kHorizontalMuscle, 3, *physics),
                      Uniform(voxel::Material::kVerticalMuscle, 4, *physics), BirthOf(index));
    std::string cut;
    for (int cell = 0; cell < 12; ++cell) {
      const int code = static_cast<int>(child.body.cells[cell]);
      cut += std::to_string(code);
      EXPECT_THAT(std::span(child.weights).subspan(1 + 3 * cell, 3), testing::Each(code));
    }
    cuts.insert(cut);
  }
  EXPECT_THAT(cuts, testing::UnorderedElementsAre("433343334333", "443344334433", "444344434443",
                                                  "344434443444", "334433443344", "333433343334",
                                                  "444433333333", "444444443333", "333344444444",
                                                  "333333334444"));
}

TEST(Cppn, DrawsWhatItsGenesSay) {
  std::vector<float> genes(kCppnGenes);
  // The first node is |x|. Rigid gets that, soft 0.5, and a vertical muscle -2 y.
  genes[0] = genes[1] = 1;
  const auto of_material = [&](size_t code) { return &genes[kCppnGenes - (5 - code) * 12]; };
  of_material(1)[4] = 1;
  of_material(2)[3] = 0.5;
  of_material(4)[1] = -2;
  ASSERT_EQ(CheckCppn(genes), absl::OkStatus());
  voxel::Body body = {5, 3};
  DrawBody(genes, body);
  EXPECT_THAT(CellBytes(body), testing::ElementsAre(1, 2, 2, 2, 1, 1, 2, 2, 2, 1, 4, 4, 4, 4, 4));
  genes[0] = 5;
  EXPECT_FALSE(CheckCppn(genes).ok());
}

TEST(Cppn, EveryDescendantIsValidAndIsWhatItsNetworkDraws) {
  const v1::Evolution settings = Settings("encoding: CPPN mutation { body_rate: 1 }");
  const auto physics = PhysicsOf(settings);
  const Breeder breeder(settings, *physics);
  voxel::Genome genome = breeder.Founder(BirthOf(0));
  int changes = 0;
  for (uint32_t index = 1; index <= 60; ++index) {
    if (index % 4 == 0)
      genome = breeder.Cross(genome, breeder.Founder(BirthOf(index)), BirthOf(index));
    const voxel::Body before = genome.body;
    genome = breeder.Child(genome, BirthOf(index));
    changes += genome.body != before ? 1 : 0;
    ASSERT_EQ(CheckCppn(genome.cppn), absl::OkStatus());
    ASSERT_EQ(voxel::BrokenRule(genome.body), "");
    voxel::Body drawn = before;
    DrawBody(genome.cppn, drawn);
    ASSERT_TRUE(drawn == genome.body);
  }
  EXPECT_GT(changes, 50);
}

TEST(Training, SpendsItsTrialsExactlyAndEndsNoWorse) {
  const v1::Evolution settings = Settings("task: 'HeightMaximizer-v0' width: 1 height: 2");
  const auto physics = PhysicsOf(settings);
  const voxel::Material muscle = voxel::Material::kVerticalMuscle;
  Trial trial = {.genome = {{1, 2, {muscle, voxel::Material::kRigid}}, {0, 0, 0, 0, 9, 9, 9}}};
  Watch watch;
  const double before = physics->Play({&trial, 1}, watch)->front().fitness;
  Learner learner = {trial, Random({1, 0}, 0)};
  ASSERT_EQ(MakeCmaEsTrainer(30, 0.3)->Train({&learner, 1}, *physics, watch), absl::OkStatus());
  trial = learner.trial;
  EXPECT_EQ(learner.steps, 30 * 500);
  EXPECT_GT(physics->Play({&trial, 1}, watch)->front().fitness, before);
  EXPECT_THAT(std::span(trial.genome.weights).last(3), testing::Each(9));
}

}  // namespace
}  // namespace deme::evolution
