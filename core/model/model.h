#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/measure.h"
#include "core/model/simulator.h"
#include "deme/v1/experiment.pb.h"

namespace deme {

class ModelSchema;
class Reporting;
struct Course;

// A few milliseconds of one engine's work. A worker may join only if it gets the golden hash from
// one run of seed 1.
struct Proof {
  std::string engine;
  v1::Model settings;
  std::string golden_hash;
  // Unless null, this gives the hash in hexadecimal, and the settings need only their version.
  std::string (*compute)() = nullptr;
};

// All that shared code knows of a kind of simulation. Each model's folder makes one of these.
struct Model {
  // Its key in an experiment, such as "ecosystem".
  std::string name;
  // The message under that key, in both `v1::Experiment` and `v1::Model`.
  const google::protobuf::Descriptor* settings_type;

  // Computes its runs.
  const Simulator& simulator;
  // One for each engine and version that it has.
  std::vector<Proof> (*proofs)();
  // What a finished run yields, in the order of outcomes.csv.
  std::vector<Measure> (*measures)(const v1::Model& settings);
  // How its keys are read and written: core/experiment/model_schema.h.
  const ModelSchema& schema;
  // Its tables, files and views: core/results/reporting.h.
  const Reporting& reporting;
  // Only for stored jobs that do not say what their progress counts. Others ask their `Design`.
  std::string progress_unit = "runs";
  // Unless null, its runs name their own measures, in the plain record. This gives one by name.
  Measure (*open_measure)(const std::string& name) = nullptr;
  // For `target`, unless null: what a stretch has of the series that the target calls so.
  Course (*series_course)(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                          const std::string& series) = nullptr;
  // Null if its runs name their own series, and record all of them.
  std::vector<std::string> (*series_names)(const v1::Model& settings) = nullptr;
  // Whether its settings stand beside another model's, whose runs it uses to make its own.
  bool wraps_another = false;
  // Unless null, its part of `TidyUpAfterWorkers`.
  void (*tidy_up)() = nullptr;
};

}  // namespace deme
