# Trains the brain of one body for Walker-v0 with PPO. A score above 10.5 means that it has crossed
# the whole floor. It takes about 15 seconds on one core.
#
#   deme run examples/ppo-walker.yaml --out results/ppo-walker
#   deme view results/ppo-walker
evolution:
  task: Walker-v0
  algorithm: ppo
  body: 33333|33333|33033|33033|33033
  max_steps: 400000
