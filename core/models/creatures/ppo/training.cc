#include "core/models/creatures/ppo/training.h"

#include <algorithm>
#include <utility>

#include "core/math/float_mode.h"
#include "core/models/creatures/ppo/gaussian.h"
#include "core/models/creatures/ppo/policy.h"

namespace deme::ppo {
namespace {

constexpr uint64_t kWeightsPurpose = 0x70706f00;
constexpr uint64_t kExplorationPurpose = 0x70706f01;
constexpr uint64_t kMinibatchPurpose = 0x70706f02;

// A new actor hardly moves a muscle but by its noise.
constexpr double kActorGain = 0.01;
constexpr double kCriticGain = 1;

Wiring WiringOf(const Course& course, const Layout& layout, const Environment& environment) {
  const StandardFloatMode float_mode;
  return {layout,
          course.scene->task(),
          environment.episode().mesh(),
          course.settings.extra_inputs,
          {.acts = course.routine.acts}};
}

}  // namespace

Training::Training(Course course, Agent agent)
    : course_(std::move(course)),
      environments_(StartEnvironments()),
      agent_(std::move(agent)),
      mean_actor_(agent_.parts().actor.size()),
      wiring_(WiringOf(course_, agent_.layout, environments_.front())),
      actor_(agent_.layout.actor(), KernelsOf(course_.engine)),
      critic_(agent_.layout.critic(), KernelsOf(course_.engine)),
      updater_(course_.settings, agent_.layout, wiring_.outputs(), KernelsOf(course_.engine)) {}

Training::Training(const Course& course)
    : Training(course, Agent(Layout::Of(course.scene->task(), course.body.width, course.body.height,
                                        course.settings.hidden_units))) {
  const StandardFloatMode float_mode;
  Random random(course_.seed, kWeightsPurpose);
  const Parts<float> parts = agent_.parts();
  DrawWeights(agent_.layout.actor(), wiring_.inputs(), wiring_.outputs(), kActorGain, random,
              parts.actor);
  DrawWeights(agent_.layout.critic(), wiring_.inputs(), std::array<size_t, 1>{0}, kCriticGain,
              random, parts.critic);
  std::ranges::fill(parts.log_stds, static_cast<float>(course_.settings.log_std_init));
}

std::deque<Environment> Training::StartEnvironments() {
  std::deque<Environment> environments;
  for (int i = 0; i < course_.settings.n_envs; ++i) {
    environments.emplace_back(course_, counters_.episodes++);
  }
  return environments;
}

std::optional<Report> Training::Train(int64_t steps, Watch& watch) {
  const StandardFloatMode float_mode;
  Report report;
  Diagnostics sum;
  double updates = 0;
  for (; counters_.steps < steps; ++counters_.updates, ++updates) {
    const double learning_rate = LearningRate();
    if (!Collect(report, watch)) return std::nullopt;
    Random random(course_.seed, kMinibatchPurpose, counters_.updates);
    const auto diagnostics = updater_.Update(rollout_, learning_rate, random, agent_, watch);
    if (!diagnostics) return std::nullopt;
    AverageActor();
    sum.Add(*diagnostics, 1);
  }
  if (updates > 0) report.diagnostics.Add(sum, 1 / updates);
  return report;
}

double Training::LearningRate() const {
  const Settings& settings = course_.settings;
  if (settings.anneal_steps == 0) return settings.learning_rate;
  const double spent = static_cast<double>(steps()) / static_cast<double>(settings.anneal_steps);
  return settings.learning_rate * std::max(0.0, 1 - spent);
}

void Training::AverageActor() {
  constexpr float kRecency = 10;
  const float share = kRecency / (kRecency + static_cast<float>(counters_.updates));
  const std::span<const float> actor = agent_.parts().actor;
  for (size_t i = 0; i < actor.size(); ++i) mean_actor_[i] += share * (actor[i] - mean_actor_[i]);
}

// Fills the rollout by playing the present policy, with its noise.
bool Training::Collect(Report& report, Watch& watch) {
  const size_t n_envs = environments_.size();
  const size_t size = n_envs * course_.settings.n_steps;
  const size_t inputs = agent_.layout.inputs();
  const size_t cells = agent_.layout.cells();
  rollout_.decisions.resize(size);
  rollout_.inputs.resize(size * inputs);
  rollout_.actions.resize(size * cells);
  const Gaussian gaussian(agent_.parts().log_stds, wiring_.outputs());
  Random random(course_.seed, kExplorationPurpose, counters_.updates);

  for (size_t first = 0; first < size; first += n_envs) {
    const std::span<float> rows =
        std::span(rollout_.inputs).subspan(first * inputs, n_envs * inputs);
    ObserveAll(rows);
    const std::span<const float> means = actor_.Forward(agent_.parts().actor, rows);
    const std::span<const float> values = critic_.Forward(agent_.parts().critic, rows);
    for (size_t i = 0; i < n_envs; ++i) {
      rollout_.decisions[first + i] = {.value = values[i]};
      if (first == 0) continue;
      Decision& earlier = rollout_.decisions[first + i - n_envs];
      if (earlier.sequel == Sequel::kGoesOn) earlier.next_value = values[i];
    }

    for (size_t i = 0; i < n_envs; ++i) {
      if (!watch.Pulse()) return false;
      Environment& environment = environments_[i];
      Decision& decision = rollout_.decisions[first + i];
      float* actions = &rollout_.actions[(first + i) * cells];
      gaussian.Sample(&means[i * cells], random, actions);
      decision.log_probability = gaussian.LogProbability(&means[i * cells], actions);

      const auto [reward, steps, sequel, forgiven] = environment.Step(wiring_, {actions, cells});
      counters_.steps += steps;
      report.steps += steps;
      agent_.returns.Add(environment.notes().discounted_return);
      decision.reward = Normalised(reward, 0, agent_.returns.scale());
      decision.sequel = sequel;
      if (sequel == Sequel::kTruncated || (sequel == Sequel::kGoesOn && first + n_envs == size)) {
        decision.next_value = ValueOfStateIn(environment);
        // Sinking in forfeits the gains to come, and must not be an escape from the losses.
        if (environment.has_sunk()) decision.next_value = std::min(decision.next_value, 0.0F);
      }
      if (sequel == Sequel::kGoesOn) continue;
      report.AddEpisode(Bounded(environment.episode().outcome().score) - forgiven);
      environment.Restart(counters_.episodes++);
    }
  }
  return true;
}

// Writes a row of inputs for each episode, once the normalisers have seen them all.
void Training::ObserveAll(std::span<float> rows) {
  const std::vector<size_t>& inputs = wiring_.inputs();
  observed_.resize(environments_.size() * inputs.size());
  auto observed = observed_.begin();
  for (const Environment& environment : environments_) {
    const std::span<const double> values =
        wiring_.Read(environment.episode(), environment.actions());
    for (size_t i = 0; i < inputs.size(); ++i) agent_.inputs[inputs[i]].Add(Bounded(values[i]));
    observed = std::ranges::copy(values, observed).out;
  }
  const size_t width = agent_.layout.inputs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Moments& moments = agent_.inputs[inputs[i]];
    const double scale = moments.scale();
    for (size_t row = 0; row < environments_.size(); ++row) {
      rows[row * width + inputs[i]] =
          Normalised(observed_[row * inputs.size() + i], moments.mean, scale);
    }
  }
}

float Training::ValueOfStateIn(const Environment& environment) {
  const std::span<const double> values = wiring_.Read(environment.episode(), environment.actions());
  std::vector<float> row(agent_.layout.inputs());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t input = wiring_.inputs()[i];
    row[input] = Normalised(values[i], agent_.inputs[input].mean, agent_.inputs[input].scale());
  }
  return critic_.Forward(agent_.parts().critic, row)[0];
}

std::vector<float> Training::PolicyNumbers() const {
  const bool is_averaged = counters_.updates > 0 && course_.settings.anneal_steps == 0;
  return PolicyOf(agent_, is_averaged ? mean_actor_ : agent_.parts().actor, course_.settings,
                  wiring_.routine());
}

void Training::Adopt(std::span<const float> policy) {
  const StandardFloatMode float_mode;
  const Policy adopted = Policy::In(agent_.layout, policy);
  std::ranges::copy(adopted.actor, agent_.parts().actor.begin());
  std::ranges::transform(adopted.log_stds, agent_.parts().log_stds.begin(), [](float log_std) {
    return std::clamp(log_std, kLeastLogStd, kMostLogStd);
  });
  for (size_t i = 0; i < agent_.inputs.size(); ++i) {
    const double scale = adopted.scales[i];
    if (adopted.means[i] == 0 && scale == 1) continue;  // No forebear had this input.
    agent_.inputs[i] = {kInheritedCount, adopted.means[i],
                        std::max(0.0, 1 / (scale * scale) - Moments::kEpsilon)};
  }
}

}  // namespace deme::ppo
