# Creatures that sense the ground ahead, on hurdles of three heights.
replicates: 5
evolution:
  generations: 150
  ground_senses: 4
  terrain: {kind: hurdles, width: 1, spacing: 8}
sweep:
  evolution.terrain.height: [0.25, 0.5, 1]
