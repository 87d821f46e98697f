# Cover the largest area. Only the last step counts, so no trial is given up as stuck.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: AreaMaximizer-v0
  algorithm: cma_es
  population: 64
  generations: 250
  cma_es: {step_size: 1.5}
  mutation: {initial_sd: 0.3}
  noise: {start: 0.0001}
  give_up: {on_penetration: true}
  finalists: 20
  champion_trials: 12
