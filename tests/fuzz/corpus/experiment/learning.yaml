max_threads: 2
evolution:
  task: Walker-v0
  brain: modular
  encoding: cppn
  crossover: 0.5
  learning: {trials: 20}
  noise: {sensors: 0.05, start: 0.01}
  give_up: {after: 50, gain: 0.1}
