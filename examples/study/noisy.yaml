# Step 3 of README.md: the conditions that `deme evaluate` tries the champions in.
evolution:
  trials: 50
sweep:
  evolution.noise.muscles: {from: 0, to: 0.6, step: 0.1}
