# Which parameters reproduce a measured culture? See docs/tutorials/fit-a-model.md.
replicates: 3
program:
  function: yeast.py:simulate
  reuse: true
  parameters: {rate: 0.5, capacity: 600, start: 10, noise: 0}
target: culture.csv
optimize:
  minimize: target_error
  generations: 100
  factors:
    program.parameters.rate: {from: 0.1, to: 2}
    program.parameters.capacity: {from: 100, to: 2000}
    program.parameters.start: {from: 1, to: 100, scale: log}
