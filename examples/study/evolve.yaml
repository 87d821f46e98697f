# Step 1 of README.md: evolve bodies and brains, and keep the last generations.
replicates: 10
record: {population: last}
evolution:
  population: 64
  generations: 150
