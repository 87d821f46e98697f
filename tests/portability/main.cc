// Computes the simulations' golden hashes, and fails unless they are the pinned ones.

#include <iostream>

#include "core/models/creatures/voxel/reference.h"
#include "tests/models/ecosystem/golden.h"
#include "tests/models/gym/golden.h"
#include "tests/models/ppo/golden.h"
#include "tests/models/voxel/golden.h"

int main() {
  int wrong = 0;
  const auto report = [&wrong](const std::string& name, const std::string& hash,
                               const std::string& pinned) {
    std::cout << hash << "  " << name << (hash == pinned ? "" : "  SHOULD BE " + pinned) << '\n';
    wrong += hash != pinned;
  };

  for (const auto& batch : deme::voxel::GoldenBatches()) {
    const auto genomes = batch.genomes();
    deme::voxel::Evaluator evaluator(batch.settings);
    const std::string name = "creatures, " + batch.name + ", ";
    report(name + std::string(deme::voxel::InstructionSet()),
           HashOf(EvaluateAll(evaluator, genomes)), batch.hash);
    report(name + "reference", HashOf(EvaluateByReference(batch.settings, genomes)), batch.hash);
  }
  using deme::gym::Engine;
  for (const Engine engine : {Engine::kTuned, Engine::kPlain}) {
    const std::string name = engine == Engine::kTuned ? "tasks, tuned, " : "tasks, plain, ";
    for (const auto& run : deme::gym::GoldenRuns()) {
      report(name + run.name, ComputeHash(run, engine), run.hash);
    }
    report(name + "proof", ComputeProof(engine), std::string(deme::gym::kProofHash));
    for (const auto& training : deme::ppo::GoldenTrainings()) {
      report(name + "training, " + training.name, ComputeHash(training, engine), training.hash);
    }
  }
  for (const auto& run : deme::ecosystem::GoldenRuns()) {
    report("ecosystem, " + run.name, ComputeHash(run), run.hash);
  }

  std::cout << (wrong == 0 ? "All hashes are the pinned ones.\n" : "Some hashes differ.\n");
  return wrong == 0 ? 0 : 1;
}
