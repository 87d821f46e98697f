# A shell script wraps a program that reads a file of settings and prints a table.
program:
  command: [./growth.sh, "{rate}", "{years}"]
  files: [growth.sh, growth.awk]
  parameters: {rate: 1.5, years: 20}
sweep:
  program.parameters.rate: {from: 1.2, to: 2, step: 0.2}
