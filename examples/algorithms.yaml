# Which search goes furthest in 200,000 trials? This takes about 25 minutes of one core.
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
conditions:
  # The defaults. Elites are not tried again, so this makes 200,014 trials.
  - name: ga
    evolution:
      generations: 3225
  - name: afpo
    evolution:
      algorithm: afpo
      population: 32
      generations: 6249
      afpo: {protect_innovation: true}
      mutation: {weight_octaves: 2}
  - name: map_elites
    evolution:
      algorithm: map_elites
      generations: 3124
      map_elites: {tournament_growth: 0.02}
      mutation: {weight_sd: 0.3, weight_octaves: 2}
