# The four built-in species compete for 100 food items a day. It takes about a second.
#
#   deme run examples/four-species.yaml --out results/four-species
replicates: 100
ecosystem:
  days: 200
  food: 100
  population: {seeker: 25, raider: 25, swift: 25, titan: 25}
