# Evolves the body and brain of a creature that walks to the right. It takes a few seconds.
#
#   deme run examples/walker.yaml --out results/walker
#   deme view results/walker
replicates: 4
evolution:
  population: 64
  generations: 100
