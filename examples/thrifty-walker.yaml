# A walker that pays for its effort, at five prices. It takes a minute and a half on two cores.
#
#   deme run examples/thrifty-walker.yaml --out results/thrifty-walker
#   deme view results/thrifty-walker
replicates: 5
evolution:
  task: Walker-v0
  rules:
    steps: 150
    constants: {cost: 0}
    reward: delta(robot.x) - cost * effort
    measures: {travelled: total(delta(robot.x)), work: total(effort)}
  population: 24
  generations: 50
  tournament: 5
  mutation: {initial_sd: 1.2, weight_sd: 0.7, weight_rate: 0.12, weight_octaves: 1}
sweep:
  evolution.rules.constants.cost: [0, 0.02, 0.04, 0.08, 0.16]
