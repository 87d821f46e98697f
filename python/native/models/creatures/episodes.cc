#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <iterator>
#include <memory>
#include <string>

#include "core/base/refusal.h"
#include "core/base/thread_pool.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/film/trial_film.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/trial/task_recorder.h"
#include "python/native/bindings.h"
#include "python/native/models/creatures/scene.h"
#include "python/native/unlocked.h"

namespace deme::python {
namespace {

// Several robots, each in an episode of its own. Rows of actions and observations are as long as
// the longest of theirs.
class Episodes {
 public:
  // The scene must outlive this, and have checked the bodies.
  Episodes(const TaskScene& scene, const std::vector<v1::Body>& bodies, int threads)
      : scene_(scene.scene()), pool_(threads) {
    for (const v1::Body& body : bodies) {
      Slot& slot = slots_.emplace_back();
      slot.body = evolution::BodyOf(body);
      Reset(slots_.size() - 1, 0, 0, {});
      action_sizes_.push_back(slot.episode.muscles());
      observation_sizes_.push_back(slot.episode.observation_size());
      action_width_ = std::max(action_width_, action_sizes_.back());
      observation_width_ = std::max(observation_width_, observation_sizes_.back());
    }
  }

  const std::vector<size_t>& action_sizes() const { return action_sizes_; }
  const std::vector<size_t>& observation_sizes() const { return observation_sizes_; }

  void Reset(size_t index, uint64_t seed, uint64_t replicate, const std::vector<int>& draws) {
    const auto turn = TakeTurn();
    if (!draws.empty()) Take(OfArgument("options.draws", gym::CheckDraws(scene_.task(), draws)));
    Slot& slot = slots_.at(index);
    slot.episode.Reset(scene_, evolution::GridOf(slot.body),
                       {.seed = {seed, replicate}, .draws = draws, .has_step_limit = false});
    slot.history.clear();
  }

  // Steps those that are not `resting`. Gives all observations, rewards, and which have ended.
  nb::tuple Step(const ArrayIn<double, 2>& actions, const ArrayIn<bool, 1>& resting) {
    const auto turn = TakeTurn();
    const size_t count = slots_.size();
    if (actions.shape(0) != count || actions.shape(1) != action_width_ || resting.size() != count) {
      Take(Refusal("the actions do not fit the bodies"));
    }
    // A copy, since another thread could change the array once the GIL is gone.
    const input::Matrix rows = MatrixOf(actions);
    const std::vector<bool> rests(resting.data(), resting.data() + count);
    std::vector<double> observations(count * observation_width_);
    std::vector<double> rewards(count);
    std::vector<uint8_t> ended(count);
    const auto step = [&](size_t i) {
      gym::Episode& episode = slots_[i].episode;
      if (!rests[i] && !episode.outcome().over()) {
        const auto row = std::span(rows.values).subspan(i * action_width_, action_sizes_[i]);
        slots_[i].history.insert(slots_[i].history.end(), row.begin(), row.end());
        rewards[i] = episode.Step(row);
      }
      ended[i] = episode.outcome().ended();
      episode.Observe(
          std::span(observations).subspan(i * observation_width_, observation_sizes_[i]));
    };
    {
      const Unlocked unlocked;
      pool_.Run(count, step);
    }
    return nb::make_tuple(ToArray(std::move(observations), {count, observation_width_}),
                          ToArray(std::move(rewards)), ToArray(std::move(ended)));
  }

  // Why its episode is over, or nothing. It is an error if a formula has given no number.
  std::string Ending(size_t index) {
    const auto turn = TakeTurn();
    const gym::Episode& episode = slots_.at(index).episode;
    if (episode.outcome().ending == gym::Ending::kNoNumber) Take(Refusal(episode.fault()));
    return episode.outcome().ending.name;
  }

  // A row for each robot.
  nb::object Measures() {
    const auto turn = TakeTurn();
    std::vector<double> values;
    for (const Slot& slot : slots_)
      std::ranges::copy(slot.episode.measures(), std::back_inserter(values));
    return ToArray(std::move(values), {slots_.size(), scene_.task().measures.size()});
  }

  // The actions since the last reset.
  nb::object History(size_t index) {
    const auto turn = TakeTurn();
    const std::vector<double>& history = slots_.at(index).history;
    return ToArray(history, {history.size() / action_sizes_[index], action_sizes_[index]});
  }

  nb::object Picture(size_t index, int width, int height) {
    const auto turn = TakeTurn();
    const Slot& slot = slots_.at(index);
    evolution::Replay replay = {.body = slot.body};
    if (!slot.history.empty())
      replay.actions.emplace_back(slot.history.end() - slot.episode.muscles(), slot.history.end());
    const evolution::TaskRecorder first_frame(scene_.task(), slot.episode, replay);
    return ToImage(WithoutGil([&](Unlocked&) { return film::Still(replay, width, height); }), width,
                   height);
  }

 private:
  struct Slot {
    voxel::Body body;
    gym::Episode episode;
    std::vector<double> history;
  };

  struct EndTurn {
    void operator()(std::atomic<bool>* busy) const { *busy = false; }
  };

  // No lock, which a fork could inherit while it is held.
  std::unique_ptr<std::atomic<bool>, EndTurn> TakeTurn() {
    if (busy_.exchange(true)) Take(absl::InternalError("another thread is using this environment"));
    return {&busy_, {}};
  }

  const gym::Scene& scene_;
  std::deque<Slot> slots_;
  std::vector<size_t> action_sizes_;
  std::vector<size_t> observation_sizes_;
  size_t action_width_ = 0;
  size_t observation_width_ = 0;
  std::atomic<bool> busy_ = false;
  ThreadPool pool_;
};

}  // namespace

void BindEpisodes(nb::module_& module) {
  nb::class_<Episodes>(module, "Episodes")
      .def(nb::init<const TaskScene&, const std::vector<v1::Body>&, int>(), nb::keep_alive<1, 2>())
      .def_prop_ro("action_sizes", &Episodes::action_sizes)
      .def_prop_ro("observation_sizes", &Episodes::observation_sizes)
      .def("reset", &Episodes::Reset)
      .def("step", &Episodes::Step)
      .def("ending", &Episodes::Ending)
      .def("measures", &Episodes::Measures)
      .def("history", &Episodes::History)
      .def("picture", &Episodes::Picture);
}

}  // namespace deme::python
