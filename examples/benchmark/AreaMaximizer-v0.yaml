# Cover the largest area. A body that holds a posture comes to rest early, and its trial ends there.
# docs/benchmark.md gives the scores and the reasons for these settings.
seed: 4
evolution:
  task: AreaMaximizer-v0
  checks: false
  brain: posture
  algorithm: cma_es
  population: 512
  generations: 80
  cma_es: {step_size: 0.7, parent_share: 0.1}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.005}
  give_up: {after: 45, gain: 0.04, on_penetration: true}
  finalists: 100
  champion_trials: 2
  noiseless_final: true
