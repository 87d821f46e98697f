# Evolves a body and its gait for Walker-v0 of Evolution Gym. A score above 10.5 means that it has
# crossed the whole floor. It takes about half a minute on two cores.
#
#   deme run examples/gym-walker.yaml --out results/gym-walker
#   deme view results/gym-walker
#   deme export results/gym-walker --out walker
evolution:
  task: Walker-v0
  population: 32
  generations: 80
  tournament: 5
  mutation: {initial_sd: 1.2, weight_sd: 0.7, weight_rate: 0.12, weight_octaves: 1}
