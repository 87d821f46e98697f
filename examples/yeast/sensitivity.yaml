# Which parameters decide how much yeast there is after 8 hours? See docs/tutorials/fit-a-model.md.
replicates: 4
program:
  function: yeast.py:simulate
  reuse: true
record: {series: false}
sample:
  method: sobol
  size: 256
  measure: after_8_hours
  factors:
    program.parameters.rate: {from: 0.3, to: 0.8}
    program.parameters.capacity: {from: 400, to: 900}
    program.parameters.start: {from: 2, to: 30, scale: log}
    program.parameters.noise: {from: 0, to: 0.1}
