#include "core/optimize/model.h"

#include <utility>

#include "core/experiment/factor_scale.h"
#include "core/math/course_hash.h"
#include "core/math/float_mode.h"
#include "core/model/registry.h"
#include "core/optimize/measures.h"
#include "core/optimize/reporting.h"
#include "core/optimize/schema.h"
#include "core/optimize/simulator.h"
#include "core/population/individual.h"
#include "core/search/real_search.h"

namespace deme {
namespace {

using Method = search::RealSettings::Method;

// A few generations of each algorithm on a bowl, with no model's help.
std::string HashOfSearches() {
  const StandardFloatMode float_mode;
  v1::Sample::Factor factor;
  factor.set_from(0.1);
  factor.set_to(10);
  factor.set_scale(v1::Sample::Factor::LOG);
  CourseHash hash;
  for (const Method method : {Method::kCmaEs, Method::kGa}) {
    const auto algorithm = search::RealSearch::Create({method, 8, {0, 0, 0.1}});
    for (int generation = 0; generation < 10; ++generation) {
      Random random({1, 0}, 0, generation);
      std::vector<search::Result> results;
      for (const search::Request& request : algorithm->Ask(generation, random)) {
        double fitness = 0;
        for (const double unit : search::Unpacked(request.proposal)) {
          const double value = ValueInRange(unit, factor, /*is_whole=*/false);
          fitness -= (value - 2) * (value - 2);
        }
        hash.Add(request.proposal + search::Packed({&fitness, 1}));
        results.push_back(
            {request.ticket,
             std::make_shared<population::Individual>(request.proposal, population::Lineage()),
             fitness});
      }
      algorithm->Tell(std::move(results));
    }
  }
  return Hex(hash.bytes());
}

std::vector<Proof> Proofs() {
  Proof proof{.engine = "optimize",
              .golden_hash = "e7584797be98ef577d6421fa5ac3cb85",
              .compute = HashOfSearches};
  proof.settings.set_version(1);
  return {proof};
}

std::vector<Measure> Measures(const v1::Model& settings) {
  return optimize::SearchMeasures(settings.optimize());
}

}  // namespace

const Model& OptimizeModel() {
  static const Model model = {.name = "optimize",
                              .settings_type = v1::Optimize::descriptor(),
                              .simulator = optimize::KeySearchSimulator(),
                              .proofs = Proofs,
                              .measures = Measures,
                              .schema = optimize::SearchSchema(),
                              .reporting = optimize::SearchReporting(),
                              .progress_unit = "generations",
                              .wraps_another = true};
  return model;
}

}  // namespace deme
