# Which search goes furthest in five million steps, or about 27,000 trials? This takes about three
# minutes of one core.
#
#   deme run examples/algorithms.yaml --out results/algorithms
#   deme compare results/algorithms
#
# The settings were chosen on runs of seed 1000, so they have not seen these.
seed: 1
replicates: 20
record:
  every: 25
evolution:
  max_steps: 5000000
conditions:
  - name: ga
  - name: afpo
    evolution:
      algorithm: afpo
      population: 32
      afpo: {protect_innovation: true}
      mutation: {weight_octaves: 2}
  - name: map_elites
    evolution:
      algorithm: map_elites
      map_elites: {tournament_growth: 0.02}
      mutation: {weight_sd: 0.3, weight_octaves: 2}
