#include <fstream>
#include <string>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

TEST_F(ClusterTest, VerifyExitsWithOneOnADifference) {
  const std::string folder = RunAlone(kEvolution);
  const Outcome intact = Deme({"verify", folder, "--json"});
  EXPECT_EQ(intact.status, 0) << intact.errors;
  EXPECT_EQ(JsonField(intact.out, "digest"), ManifestField(folder, "digest"));

  std::ofstream(folder + "/runs.csv", std::ios::app) << "0,99,done\n";
  const Outcome edited = Deme({"verify", folder, "--sample", "1"});
  EXPECT_EQ(edited.status, 1);
  EXPECT_HAS(edited.out, "runs.csv differs");
  EXPECT_EQ(Deme({"verify", folder, "--sample", "0"}).status, 2);
  EXPECT_EQ(Deme({"verify", "nowhere"}).status, 2);
}

TEST_F(ClusterTest, CompareShowsDifferencesWithinAndBetweenFolders) {
  std::ofstream("counts.yaml") << R"(
replicates: 3
ecosystem: {days: 0}
sweep: {ecosystem.population.seeker: [10, 17]}
)";
  const std::string folder = RunAlone("counts.yaml");
  const Outcome within = Deme({"compare", folder, "--measure", "final_seeker", "--json"});
  EXPECT_EQ(within.status, 0) << within.errors;
  EXPECT_HAS(within.out, "\"difference\": 7.0");
  EXPECT_HAS(within.out, "\"median_ratio\": 1.7");
  EXPECT_HAS(within.out, "\"effect_size\": null");

  const Outcome between = Deme({"compare", folder, RunAlone("counts.yaml", {"--set", "seed=2"})});
  EXPECT_HAS(between.out, "Runs are not paired");
  EXPECT_HAS(between.out, "1 (population.seeker=17)");
  EXPECT_EQ(Deme({"compare", folder, "--measure", "fitness"}).status, 2);
}

}  // namespace
}  // namespace deme::testing
