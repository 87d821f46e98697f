#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "core/base/thread_pool.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/input_limits.h"
#include "core/models/creatures/episode/actions_form.h"
#include "core/models/creatures/episode/packed_robots.h"
#include "core/models/creatures/episode/score.h"
#include "core/models/creatures/files/creature_file.h"
#include "python/native/bindings.h"
#include "python/native/experiments.h"
#include "python/native/models/creatures/scene.h"
#include "python/native/unlocked.h"

namespace deme::python {
namespace {

// A value is 12 bytes, as base64. Half of the values are left for the world.
constexpr size_t kBytesInValue = 12;
constexpr size_t kMostValuesInJob = input::kMaxExperimentValues / 2;

// The robots of one call of `evaluate`, each checked as it is added.
class Batch {
 public:
  // The scene must outlive this.
  Batch(const TaskScene& scene, uint64_t seed) : scene_(scene), seed_(seed) {
    shared_.set_task(scene.settings().task());
    if (scene.settings().has_world()) *shared_.mutable_world() = scene.settings().world();
    *shared_.mutable_rules() = scene.settings().rules();
  }

  void AddActions(const v1::Body& body, const ArrayIn<double, 2>& actions, const std::string& key) {
    v1::Episode robot;
    *robot.mutable_body() = body;
    *robot.mutable_actions() = Take(episode::CheckedActions(MatrixOf(actions), {}, key));
    const auto most = static_cast<int>(scene_.scene().task().steps * robot.actions().columns());
    robot.mutable_actions()->mutable_values()->Truncate(
        std::min(most, robot.actions().values_size()));
    Add(std::move(robot), key);
  }

  void AddBrain(const v1::Body& body, const std::string& brain, int64_t hidden_units,
                const ArrayIn<float, 1>& weights, const std::string& key) {
    v1::Episode robot;
    *robot.mutable_creature() = scene_.Creature(body, brain, hidden_units);
    // They decide what its brain senses.
    if (shared_.rules().has_senses() || shared_.rules().has_sight())
      *robot.mutable_creature()->mutable_settings()->mutable_rules() = shared_.rules();
    robot.mutable_creature()->mutable_weights()->Add(weights.data(),
                                                     weights.data() + weights.size());
    Add(std::move(robot), key);
  }

  void AddCreature(const std::string& json, const std::string& key) {
    v1::Episode robot;
    *robot.mutable_creature() = Take(ReadCreature(json, ""));
    Add(std::move(robot), key);
  }

  size_t size() const { return robots_.size(); }
  std::vector<std::string> Endings() const { return episode::EndingsOf(scene_.scene().task()); }

  // For each of these robots, a row of `episode::ValuesWithEnding`, and any fault of the rules.
  nb::tuple Play(const std::vector<size_t>& chosen, int threads) const {
    std::vector<evolution::Episode> episodes(chosen.size());
    WithoutGil([&](Unlocked& unlocked) {
      ThreadPool(threads).Run(chosen.size(), [&](size_t i) {
        if (!unlocked.Pulse()) return;
        const auto played = episode::Play(robots_[chosen[i]], shared_scene(), {seed_, 0}, unlocked);
        if (!absl::IsCancelled(played.status())) episodes[i] = *Take(played).episode;
      });
      return absl::OkStatus();
    });
    std::vector<double> values;
    nb::list faults;
    for (const evolution::Episode& one : episodes) {
      const std::vector<double> row = episode::ValuesWithEnding(one, scene_.scene().task());
      values.insert(values.end(), row.begin(), row.end());
      faults.append(Text(one.fault));
    }
    return nb::make_tuple(ToArray(std::move(values)), faults);
  }

  // An experiment with a run for as many robots from `first` on as fit, and their number.
  nb::tuple Job(size_t first) const {
    Experiment job;
    job.message.set_name("evaluate " + shared_.task());
    job.message.set_seed(seed_);
    v1::Episode& settings = *job.message.MutableExtension(v1::episode) = shared_;
    for (size_t i = first, values = 0; i < size() && values < kMostValuesInJob; ++i) {
      std::string packed = episode::Packed(robots_[i]);
      values += 2 + packed.size() / kBytesInValue;
      settings.mutable_robots()->add_packed(std::move(packed));
    }
    const int count = settings.robots().packed_size();
    job.message.set_replicates(count);
    return nb::make_tuple(std::move(job), count);
  }

 private:
  // It does not own the scene.
  std::shared_ptr<const gym::Scene> shared_scene() const {
    return {std::shared_ptr<void>(), &scene_.scene()};
  }

  void Add(v1::Episode robot, const std::string& key) {
    if (const absl::Status valid = episode::CheckRobot(robot, shared_scene()); !valid.ok()) {
      const std::string message = MessageOf(valid);
      Take(ToStatus({.key = key, .cause = message.substr(message.find(": ") + 2)}));
    }
    robots_.push_back(std::move(robot));
  }

  const TaskScene& scene_;
  uint64_t seed_;
  v1::Episode shared_;
  std::vector<v1::Episode> robots_;
};

// As deme writes it, however the file was typed.
std::string JsonOfCreatureFile(const std::filesystem::path& file) {
  return CreatureJson(Take(ReadCreature(Take(input::ReadBytes(file)), file)));
}

}  // namespace

void BindBatch(nb::module_& module) {
  module.def("creature_json", JsonOfCreatureFile);
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<const TaskScene&, uint64_t>(), nb::keep_alive<1, 2>())
      .def("add_actions", &Batch::AddActions)
      .def("add_brain", &Batch::AddBrain)
      .def("add_creature", &Batch::AddCreature)
      .def("__len__", &Batch::size)
      .def("endings", &Batch::Endings)
      .def("play", &Batch::Play)
      .def("job", &Batch::Job);
}

}  // namespace deme::python
