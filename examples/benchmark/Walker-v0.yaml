# Run to the end of a flat floor. The genetic algorithm is enough for that.
# docs/benchmark.md gives the scores and the reasons for these settings.
evolution:
  task: Walker-v0
  checks: false
  population: 32
  generations: 150
  tournament: 5
  mutation: {initial_sd: 1.2, weight_sd: 0.7, weight_rate: 0.12, weight_octaves: 1}
  give_up: {on_penetration: true}
