# Design a walker's body and brain from nothing, in about two minutes of one core.
# It finds the robot in champions/Walker-v0.json.
seed: 3
evolution:
  task: Walker-v0
  algorithm: codesign
  max_steps: 5000000
