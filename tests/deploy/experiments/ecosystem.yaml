seed: 11
replicates: 200
ecosystem:
  days: 200
record:
  series: false
