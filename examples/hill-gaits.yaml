# Maps the ways down one hill and over another: the best walker for each mix of bounce and tilt. It
# takes about 20 seconds on two cores.
#
#   deme run examples/hill-gaits.yaml --out results/hill-gaits
#   deme view results/hill-gaits
evolution:
  task: Walker-v0
  world: hills.json
  rules:
    steps: 250
    start: [1, 5]
    endings:
      - {name: across, when: robot.x > 5.7, bonus: (250 - step) / 100}
    measures:
      bounce: mean(abs(robot.vy))
      tilt: mean(abs(sin(robot.orientation)))
  algorithm: map_elites
  map_elites: {x: bounce, x_max: 3, y: tilt, y_max: 0.8, bins: 6}
  population: 64
  generations: 60
  mutation: {initial_sd: 1.2, weight_sd: 0.7, weight_rate: 0.12, weight_octaves: 1}
