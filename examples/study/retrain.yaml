# Step 2 of README.md: train new brains for given bodies, without noise and with it.
# The bodies come from --set conditions=bodies.csv.
evolution:
  algorithm: cma_es
  population: 32
  generations: 200
sweep:
  evolution.noise.muscles: [0, 0.3]
