#include <nanobind/stl/string.h>

#include <algorithm>

#include "core/base/thread_pool.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/input_limits.h"
#include "core/models/creatures/episode/actions_form.h"
#include "core/models/creatures/episode/score.h"
#include "core/models/creatures/files/file_forms.h"
#include "python/native/bindings.h"
#include "python/native/experiments.h"
#include "python/native/models/creatures/scene.h"
#include "python/native/unlocked.h"

namespace deme::python {
namespace {

// Leaves room for the keys around the values, and for the world.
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

  size_t size() const { return robots_.size(); }

  nb::object Scores(int threads) const {
    std::vector<double> scores(size());
    std::vector<std::string> faults(size());
    WithoutGil([&](Unlocked& unlocked) {
      ThreadPool(threads).Run(size(), [&](size_t i) {
        if (!unlocked.Pulse()) return;
        const auto score = episode::Play(robots_[i], shared_scene(), {seed_, 0}, unlocked);
        if (absl::IsCancelled(score.status())) return;
        const evolution::Episode episode = *Take(score).episode;
        scores[i] = episode.score;
        faults[i] = episode.fault;
      });
      return absl::OkStatus();
    });
    for (size_t i = 0; i < size(); ++i) {
      if (!faults[i].empty())
        Take(ToStatus(
            {.key = "rules", .cause = absl::StrCat("robot ", i, " has no score: ", faults[i])}));
    }
    return ToArray(std::move(scores));
  }

  // An experiment with a condition for as many robots from `first` on as fit, and their number.
  nb::tuple Job(size_t first) const {
    Experiment job;
    job.message.set_name("evaluate " + shared_.task());
    job.message.set_seed(seed_);
    *job.message.MutableExtension(v1::episode) = shared_;
    for (size_t i = first, values = 0; i < size() && values < kMostValuesInJob; ++i) {
      v1::NamedCondition& condition = *job.message.add_conditions();
      const auto set = [&](const char* key, const input::Node& node) {
        v1::Setting& setting = *condition.add_settings();
        setting.set_key(key);
        setting.set_value(input::CompactJson(node));
        values += 10 + node.Weight();
      };
      const v1::Episode& robot = robots_[i];
      if (robot.has_creature()) {
        set("episode.creature", input::CreatureNode(robot.creature()));
      } else {
        set("episode.body", input::BodyNode(robot.body()));
        set("episode.actions", episode::ActionsForm().Write(robot.actions()));
      }
    }
    const int conditions = job.message.conditions_size();
    return nb::make_tuple(std::move(job), conditions);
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

}  // namespace

void BindBatch(nb::module_& module) {
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<const TaskScene&, uint64_t>(), nb::keep_alive<1, 2>())
      .def("add_actions", &Batch::AddActions)
      .def("add_brain", &Batch::AddBrain)
      .def("__len__", &Batch::size)
      .def("scores", &Batch::Scores)
      .def("job", &Batch::Job);
}

}  // namespace deme::python
