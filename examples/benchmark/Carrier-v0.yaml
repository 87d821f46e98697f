# Carry a package to the end of a flat floor.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: Carrier-v0
  checks: false
  algorithm: cma_es
  population: 64
  generations: 200
  cma_es: {step_size: 0.7}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 100, gain: 0.1, on_penetration: true}
  finalists: 20
  champion_trials: 12
