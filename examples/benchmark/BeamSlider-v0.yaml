# Get under a beam, and slide it along.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: BeamSlider-v0
  checks: false
  algorithm: cma_es
  population: 96
  generations: 70
  cma_es: {step_size: 1}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 80, gain: 0.1, on_penetration: true}
  finalists: 8
  champion_trials: 2
