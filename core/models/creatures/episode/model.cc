#include "core/models/creatures/episode/model.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/refusal.h"
#include "core/experiment/key_needs.h"
#include "core/math/course_hash.h"
#include "core/models/creatures/episode/actions_form.h"
#include "core/models/creatures/episode/packed_robots.h"
#include "core/models/creatures/episode/score.h"
#include "core/models/creatures/files/key_use.h"
#include "core/models/creatures/files/schema.h"
#include "core/models/creatures/files/task_worlds.h"
#include "core/plain/record.h"
#include "core/plain/reporting.h"

namespace deme {
namespace episode {
namespace {

// In the order in which `PlayRun` gives their values.
std::vector<Measure> Measures(const v1::Model& settings) {
  const v1::Episode& keys = settings.GetExtension(v1::episode_settings);
  std::vector measures = {PlainMeasure("score"), PlainMeasure("steps", Measure::Kind::kAggregate),
                          PlainMeasure("ended", Measure::Kind::kChance)};
  for (const auto& own : keys.rules().measures())
    measures.push_back(PlainMeasure(std::string(own.name())));
  if (keys.has_robots()) measures.push_back(PlainMeasure("ending_number"));
  return measures;
}

absl::StatusOr<std::vector<double>> PlayRun(const v1::Episode& keys,
                                            const std::shared_ptr<const gym::Scene>& scene,
                                            RunSeed run, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const Turn turn, keys.has_robots() ? TurnOf(keys, run.replicate)
                                                           : Turn({keys, run.replicate}));
  DEME_RETURN_IF_ERROR(CheckRobot(turn.robot, scene));
  DEME_ASSIGN_OR_RETURN(const evolution::TrialResult result,
                        Play(turn.robot, scene, {run.seed, turn.replicate}, watch));
  return keys.has_robots() ? ValuesWithEnding(*result.episode, scene->task())
                           : ValuesOf(*result.episode);
}

void Record(const std::vector<double>& values, v1::Stretch& stretch) {
  stretch.mutable_plain()->add_runs()->mutable_measures()->Add(values.begin(), values.end());
  CourseHash hash;
  hash.Add(values);
  stretch.mutable_hashes()->append(hash.bytes());
}

class EpisodeSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    const v1::Episode& keys = settings.GetExtension(v1::episode_settings);
    const std::vector<Measure> measures = Measures(settings);
    for (const auto& measure : keys.rules().measures()) {
      if (std::ranges::count(measures, measure.name(), &Measure::name) > 1)
        return Refusal("episode.rules.measures.", measure.name(),
                       ": deme has a column of that name; choose another");
    }
    DEME_ASSIGN_OR_RETURN(const auto scene, SceneFor(keys));
    if (!keys.has_robots()) return CheckRobot(keys, scene);
    if (!keys.has_creature() && !keys.has_body() && !keys.has_actions()) return absl::OkStatus();
    return Refusal("episode.robots: stands in place of `creature`, `body` and `actions`");
  }

  v1::Model SettingsFor(const v1::Model& settings, const v1::Block& block) const override {
    const v1::Episode& keys = settings.GetExtension(v1::episode_settings);
    if (!keys.has_robots()) return settings;
    v1::Model part;
    part.set_version(settings.version());
    *part.MutableExtension(v1::episode_settings) =
        ForRuns(keys, block.first_replicate(), block.runs());
    return part;
  }

  RunShape Shape(const v1::Model& /*settings*/, const v1::Record& /*record*/) const override {
    return {.max_runs = 16};
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    const v1::Episode& keys = task.model().GetExtension(v1::episode_settings);
    DEME_ASSIGN_OR_RETURN(const auto scene, SceneFor(keys));
    v1::TaskResult result;
    v1::Stretch& stretch = *result.mutable_stretch();
    *stretch.mutable_block() = task.block();
    stretch.set_end_step(1);
    for (const Measure& measure : Measures(task.model()))
      stretch.mutable_plain()->add_measure_names(measure.name);
    for (int64_t run = 0; run < task.block().runs(); ++run) {
      const auto replicate = static_cast<uint64_t>(task.block().first_replicate() + run);
      DEME_ASSIGN_OR_RETURN(const auto values,
                            PlayRun(keys, scene, {task.seed(), replicate}, watch));
      Record(values, stretch);
      watch.AddDone(1);
    }
    result.set_work(static_cast<double>(task.block().runs()));
    return result;
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    return CheckPlainRecord(Measures(settings), record, stretch);
  }
};

class EpisodeSchema final : public ModelSchema {
 public:
  absl::Status LoadFiles(input::Draft& draft) const override {
    return input::LoadTaskWorlds<v1::Episode>(draft);
  }

  const input::FileForm* FormOf(const Field* field) const override {
    if (field->message_type() == v1::Episode::Actions::descriptor()) return &ActionsForm();
    if (field->message_type() == v1::Episode::Robots::descriptor()) return &RobotsForm();
    return CreatureFileForm(field);
  }

  std::string WhyUnused(const input::KeyPath& key, const Message& settings) const override {
    const auto& episode = static_cast<const v1::Episode&>(settings);
    v1::Evolution same_keys;
    same_keys.set_task(episode.task());
    same_keys.set_brain(episode.creature().brain());
    *same_keys.mutable_rules() = episode.rules();
    return input::IsAmong(key, "rules") ? evolution::WhyUnused(key, same_keys) : "";
  }

  // A task's rules may be pasted whole, whatever drives the robot.
  bool MayStandUnused(const input::KeyPath& key) const override {
    return input::IsAmong(key, "rules.senses rules.sight");
  }

  std::vector<std::string> ChoicesOf(const Field* field) const override {
    const bool is_task =
        field == v1::Episode::descriptor()->FindFieldByNumber(v1::Episode::kTaskFieldNumber);
    return is_task ? TaskNames() : std::vector<std::string>();
  }
};

std::vector<Proof> Proofs() {
  Proof proof{.engine = "episode", .golden_hash = "1eb36564f8e6189d86d6188f453d5a58"};
  proof.settings.set_version(1);
  v1::Episode& settings = *proof.settings.MutableExtension(v1::episode_settings);
  settings.set_task("Walker-v0");
  settings.mutable_body()->set_width(2);
  settings.mutable_body()->set_height(2);
  settings.mutable_body()->set_cells("\3\1\2\4");
  settings.mutable_actions()->set_columns(2);
  for (int i = 0; i < 60; ++i) settings.mutable_actions()->add_values(0.625 + (i % 7) / 8.0);
  return {proof};
}

}  // namespace
}  // namespace episode

const Model& EpisodeModel() {
  static const episode::EpisodeSimulator simulator;
  static const episode::EpisodeSchema schema;
  static const Model model = {.name = "episode",
                              .settings_type = v1::Episode::descriptor(),
                              .simulator = simulator,
                              .proofs = episode::Proofs,
                              .measures = episode::Measures,
                              .schema = schema,
                              .reporting = PlainReporting()};
  return model;
}

}  // namespace deme
