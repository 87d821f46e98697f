evolution:
  task: Walker-v0
  rules:
    steps: 80
    start: [2, 4]
    senses: [velocity, shape, floor, 4 - robot.x]
    constants: {cost: 0.01}
    reward: delta(robot.x) - cost * effort
    endings:
      - {name: goal, when: robot.x > 9.9, bonus: 1}
    measures: {peak: highest(robot.y)}
sweep:
  evolution.rules.endings: [[], [{name: fell, when: robot.y < 0}]]
