#include "core/models/creatures/evolution/ppo_settings.h"

#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/base/refusal.h"
#include "core/models/creatures/ppo/moments.h"
#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/training/ppo_trainer.h"

namespace deme::evolution {
namespace {

// The keys that `ppo::Settings` has under the same name.
// clang-format off
#define DEME_FOR_EACH_PPO_KEY(DO)                                                            \
  DO(hidden_units) DO(action_repeat) DO(extra_inputs) DO(log_std_init) DO(n_envs)            \
  DO(n_steps) DO(n_epochs) DO(batch_size) DO(learning_rate) DO(anneal_steps) DO(gamma)       \
  DO(gae_lambda) DO(clip_range) DO(clip_range_vf) DO(ent_coef) DO(vf_coef) DO(max_grad_norm) \
  DO(start_noise) DO(patience) DO(gain) DO(end_at_penetration)
// clang-format on

ppo::Settings SettingsIn(const v1::Ppo& message) {
  ppo::Settings settings;
#define DEME_READ(key) settings.key = static_cast<decltype(settings.key)>(message.key());
  DEME_FOR_EACH_PPO_KEY(DEME_READ)
#undef DEME_READ
  return settings;
}

ppo::Settings RecipeOf(const v1::Evolution& settings) {
  ppo::Settings recipe = SettingsIn(settings.ppo());
  recipe.hidden_units = static_cast<int>(HiddenUnitsOf(settings));
  return recipe;
}

// Whether a child starts from its parent's training.
bool Inherits(const v1::Evolution& settings) {
  return settings.learning().inherit() && settings.algorithm() != v1::Evolution::EVOGYM_GA;
}

std::string NameOfAlgorithm(const v1::Evolution& settings) {
  return absl::AsciiStrToLower(std::string(v1::Evolution::Algorithm_Name(settings.algorithm())));
}

absl::Status CheckMethod(const v1::Evolution& settings) {
  if (settings.algorithm() == v1::Evolution::CMA_ES) {
    return Refusal("evolution.algorithm: `cma_es` cannot search for a brain that PPO trains; ",
                   "choose `ppo`, `ga`, `afpo` or `map_elites`");
  }
  if (ImpliesPpo(settings)) {
    if (!TrainsOneBody(settings) && settings.encoding() == v1::Evolution::CPPN)
      return Refusal("evolution.encoding: `", NameOfAlgorithm(settings), "` needs it to be direct");
    if (settings.islands() == 1) return absl::OkStatus();
    return Refusal("evolution.islands: `", NameOfAlgorithm(settings),
                   "` has only one; use replicates for more");
  }
  if (settings.evolve_body()) return absl::OkStatus();
  return Refusal("evolution.evolve_body: `learning.method: ppo` trains each new body, and there ",
                 "would be none; use `algorithm: ppo` for a fixed body");
}

}  // namespace

void FollowPreset(v1::Ppo& ppo) {
  const ppo::Settings now = SettingsIn(ppo);
  ppo::Settings chosen = ppo::kEvogymPreset;
  ppo::Settings other;
  if (ppo.preset() == v1::Ppo::DEME) std::swap(chosen, other);
#define DEME_FOLLOW(key) \
  if (now.key == other.key) ppo.set_##key(chosen.key);
  DEME_FOR_EACH_PPO_KEY(DEME_FOLLOW)
#undef DEME_FOLLOW
}

void AddMeanFigures(const v1::Census& census, const v1::Evolution& settings,
                    v1::EvolutionRecord::Run& record) {
  const int first = settings.rules().measures_size();
  const int stride = first + FiguresOf(settings);
  for (int figure = first; figure < stride; ++figure) {
    ppo::Moments known;
    for (int i = figure; i < census.measures_size(); i += stride) {
      if (!std::isnan(census.measures(i))) known.Add(census.measures(i));
    }
    record.add_training(known.count > 0 ? static_cast<float>(known.mean) : NAN);
  }
}

size_t MemoryBytes(const v1::Evolution& settings, int weights) {
  // The critic is about as large as the actor, and Adam has two moments for each of their weights.
  constexpr size_t kCopies = 6;
  const bool remembers = TrainsOneBody(settings) || (UsesPpo(settings) && Inherits(settings));
  return remembers ? kCopies * weights * sizeof(float) : 0;
}

absl::Status CheckPolicy(std::span<const float> weights, const TrialSetup& setup) {
  if (setup.task_brain != brains::Kind::kPolicy ||
      ppo::Policy::IsSound(setup.layout().policy(), weights)) {
    return absl::OkStatus();
  }
  return Refusal("the weights are not those of a policy that this version can run; ",
                 "docs/training.md gives their form");
}

absl::Status CheckPpoSettings(const v1::Evolution& settings) {
  if (!UsesPpo(settings)) {
    // Bodies may evolve around a policy that stays as it is.
    const bool is_kept = settings.has_start_from() && settings.learning().trials() == 0 &&
                         settings.algorithm() != v1::Evolution::CMA_ES;
    if (settings.brain() != v1::Evolution::POLICY || is_kept) return absl::OkStatus();
    return Refusal("evolution.brain: only PPO trains a `policy`, so it needs `algorithm: ppo` or ",
                   "`learning.method: ppo`");
  }
  if (settings.has_task()) return CheckMethod(settings);
  return Refusal(ImpliesPpo(settings) ? "evolution.algorithm: `" + NameOfAlgorithm(settings)
                                      : "evolution.learning.method: `ppo",
                 "` learns from a task's rewards, so it needs evolution.task");
}

absl::Status CheckPpoFounder(const v1::Creature& creature, const v1::Evolution& settings,
                             const TrialSetup& setup) {
  if (!UsesPpo(settings)) return absl::OkStatus();
  const std::vector<float> weights(creature.weights().begin(), creature.weights().end());
  const auto policy = ppo::Policy::In(setup.layout().policy(), weights);
  if (policy.is_blank()) return absl::OkStatus();
  if (policy.action_repeat != SettingsIn(settings.ppo()).action_repeat) {
    return Refusal("it needs evolution.ppo.action_repeat to be ", policy.action_repeat);
  }
  if (policy.extra_inputs == settings.ppo().extra_inputs()) return absl::OkStatus();
  return Refusal("it needs evolution.ppo.extra_inputs to be ",
                 policy.extra_inputs ? "true" : "false");
}

codesign::Brief BriefOf(const v1::Evolution& settings) {
  return {.recipe = RecipeOf(settings),
          .evolves_body = settings.evolve_body(),
          .has_founders = settings.has_body() || settings.has_start_from()};
}

std::unique_ptr<Trainer> PpoTrainerOf(const v1::Evolution& settings) {
  if (Codesigns(settings)) return codesign::MakeTrainer(BriefOf(settings));
  const ppo::Settings recipe = RecipeOf(settings);
  const int64_t eval_steps = settings.ppo().eval_steps();
  if (TrainsOneBody(settings)) return MakeContinuingPpoTrainer(recipe, eval_steps);
  return MakePpoTrainer(recipe, eval_steps, static_cast<int64_t>(settings.learning().steps()),
                        Inherits(settings));
}

}  // namespace deme::evolution
