# Throw a package over a row of posts.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: Thrower-v0
  checks: false
  algorithm: cma_es
  population: 96
  generations: 160
  cma_es: {step_size: 1.2}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.001}
  give_up: {after: 100, gain: 0.1, on_penetration: true}
  finalists: 20
  champion_trials: 12
