# How a meal between a seeker and a raider is split decides who lasts. This tries 11 x 11 splits,
# 24,200 runs in all; `deme check` says how long they take here.
replicates: 200
ecosystem:
  days: 200
  population: {seeker: 50, raider: 50}
record:
  every: 10
  series: false
sweep:
  ecosystem.species.raider.shares.seeker: {from: 0, to: 1, step: 0.1}
  ecosystem.species.seeker.shares.raider: {from: 0, to: 1, step: 0.1}
