# The method of Evolution Gym's paper (Bhatia et al., NeurIPS 2021): its GA, with PPO for each body.
# docs/training.md gives its cost. Choose another task with --set evolution.task=NAME.
evolution:
  task: Walker-v0
  algorithm: evogym_ga
  population: 25
  evogym_ga: {bodies: 250}
  learning: {steps: 512000}
  ppo: {preset: evogym}
  max_steps: 128000000    # 250 bodies of 512,000 steps
