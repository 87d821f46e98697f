// Digests of whole experiments under version 1 of each model. Users' results depend on them: a
// change that moves one needs a new model version, and never a new digest here.

#include <gtest/gtest.h>

#include "coordinator/local/local_worker.h"
#include "core/experiment/reader.h"
#include "core/results/overview.h"
#include "tests/runtime/hello.h"

namespace deme {
namespace {

struct Golden {
  const char* experiment;
  const char* digest;
};

constexpr Golden kGolden[] = {
    {"{replicates: 3, ecosystem: {days: 50}}",
     "738d387acde1ea257cdf2959d5228c6cef0ed9d674103c9b21e0dcc3ecdc0cb8"},
    {"{replicates: 2, ecosystem: {days: 20, memory_days: 3, movement_cost: 0.001,"
     " heredity: {speed_step: 0.5}, events: [{day: 5, add: {titan: 9}, food: 70}]},"
     " sweep: {ecosystem.food: [60, 120]}}",
     "7666c02a46ec4fc9e4868e230be3429945bfdfc6f70c3289b5377701846c3e62"},
    {"{ecosystem: {days: 20, mixing: random},"
     " sample: {size: 3, factors: {ecosystem.species.raider.shares.seeker: {from: 0.5, to: 1}}}}",
     "a0e6341fb5ddd47fbf25cd9e2dab026199deb1c40095fed98f05f22ed81b77df"},
    {"{replicates: 200, ecosystem: {days: 3}, stop_when: {measure: final_swift, half_width: 1.5}}",
     "602c257414441448e3aeb7a3ceacd011c3bdacc48f4168866f52efea438757c8"},
    {"{replicates: 2, evolution: {generations: 4}}",
     "2b593c7f803920d3339a896361f1fafe85c6873c0ea52090b8a3d4f273e7e5e0"},
    {"{evolution: {population: 8, generations: 5, trial_time: 2, islands: 2, migration: {interval: "
     "2}},"
     " sweep: {evolution.algorithm: [ga, afpo, map_elites]}}",
     "ae814120a95eb1d167669add895aea5bbbc2fafed16bc991f4e087ca6c214766"},
    {"{replicates: 2, evolution: {width: 3, height: 2, population: 4, generations: 2},"
     " sweep: {evolution.task: [Walker-v0, Catcher-v0]}}",
     "a431a39e6387f244bd919f056c7e96852d04f4440bdc4ed06750ed680cd1af77"},
    {"{replicates: 2, evolution: {width: 3, height: 2, population: 4, generations: 2, checks: "
     "false},"
     " sweep: {evolution.task: [Walker-v0, Catcher-v0]}}",
     "44655939f194ff818940707963b68571c0ae6b926d549a4d0d25f18451d0ef82"},
    {"{ecosystem: {days: 5}, optimize: {maximize: final_titan, population: 6, generations: 4,"
     " factors: {ecosystem.food: [20, 200], ecosystem.meal_time: {from: 0.1, to: 5, scale: log}}},"
     " sweep: {optimize.algorithm: [cma_es, ga, nsga2]}}",
     "a154a59053d9212b60283725cf4cf9e25c4a61b8349ef113fbef155b193bf21d"},
};

TEST(Golden, DigestsOfWholeExperiments) {
  const std::unique_ptr<Store> store = *Store::Open(":memory:");
  const std::unique_ptr<Coordinator> coordinator =
      *Coordinator::Start(*store, {.worker_timeout_seconds = 600});
  LocalWorker worker(*coordinator, HelloOf("golden", 2));
  ASSERT_EQ(worker.KeepJoined(), absl::OkStatus());
  for (const Golden& golden : kGolden) {
    const absl::StatusOr<Design> design = ReadExperiment(golden.experiment);
    ASSERT_EQ(design.status(), absl::OkStatus());
    const int64_t job = *coordinator->Submit(design->experiment(), "", {});
    ASSERT_EQ(coordinator->Await(job, 500)->state(), v1::JOB_STATE_DONE);
    EXPECT_EQ(results::MakeOverview(*design, *coordinator->Results(job))->digest, golden.digest)
        << golden.experiment;
  }
}

}  // namespace
}  // namespace deme
