program:
  command: [model, "{rate}", "{seed}"]
  parameters: {rate: 0.5, label: a, grid: [1, 2]}
target: {steps: [0, 2], series: {n: [1, 4]}}
optimize:
  minimize: target_error
  factors:
    program.parameters.rate: {from: 0.1, to: 2, scale: log}
