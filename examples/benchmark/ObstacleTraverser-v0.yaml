# Cross ever rougher ground without tipping over.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: ObstacleTraverser-v0
  checks: false
  algorithm: cma_es
  population: 96
  generations: 200
  cma_es: {step_size: 0.5}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 120, gain: 0.3, on_penetration: true}
  finalists: 20
  champion_trials: 12
