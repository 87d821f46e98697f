# Leap from platform to platform.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: GapJumper-v0
  checks: false
  algorithm: cma_es
  population: 128
  generations: 160
  cma_es: {step_size: 1}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 50, gain: 0.4, on_penetration: true}
  finalists: 40
  champion_trials: 5
  noiseless_final: true
