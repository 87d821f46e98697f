evolution:
  body: |
    3 3
    4 1
  terrain: [flat, {kind: hurdles, width: 1}]
conditions:
  - {name: a, replicates: 2, evolution: {generations: 3, terrain: {height: 1}}}
  - {name: b, body: [[3, 3, 3], [1, 0, 1]], start_from: null}
sample: {size: 2, factors: {physics.gravity: [1, 2]}}
