# Climb stairs without tipping over.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: UpStepper-v0
  checks: false
  algorithm: cma_es
  population: 128
  generations: 170
  cma_es: {step_size: 0.7}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 110, gain: 0.3, on_penetration: true}
  finalists: 20
  champion_trials: 12
