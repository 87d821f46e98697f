# Long enough to outlast the faults of a deployment test.
seed: 11
replicates: 4000
ecosystem:
  days: 200
record:
  series: false
