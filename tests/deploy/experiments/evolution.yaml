seed: 12
replicates: 4
evolution:
  population: 64
  generations: 20
record:
  every: 20
