# Design a climber's body and brain from nothing. It takes a minute or two on one core.
evolution:
  task: Climber-v0
  algorithm: codesign
  max_steps: 3000000
