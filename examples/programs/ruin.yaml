# A compiled program that takes its values as arguments. First: cc -O2 -o ruin ruin.c
# In a fair game the chance of ruin is 1 - start / goal.
replicates: 400
program:
  command: [./ruin, "{start}", "{goal}", "{chance}", "{seed}"]
  files: [ruin]
  parameters: {start: 5, goal: 20, chance: 0.5}
sweep:
  program.parameters.start: {from: 5, to: 15, step: 5}
