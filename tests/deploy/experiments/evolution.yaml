# Long enough to outlast the faults of a deployment test.
seed: 12
replicates: 4
evolution:
  population: 64
  generations: 500
record:
  every: 20
