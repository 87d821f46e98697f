# Cross very rough ground, where tumbling is allowed.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: ObstacleTraverser-v1
  checks: false
  algorithm: cma_es
  population: 96
  generations: 280
  cma_es: {step_size: 0.5}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 70, gain: 0.3, on_penetration: true}
  finalists: 40
  champion_trials: 5
  noiseless_final: true
