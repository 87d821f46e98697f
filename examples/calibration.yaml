# Which food and meal time lie behind the populations in census.csv? They were 140 and 1.2.
ecosystem:
  days: 30
target: census.csv
optimize:
  minimize: target_error
  population: 10
  generations: 14
  runs_per_candidate: 16
  factors:
    ecosystem.food: {from: 20, to: 400, scale: log}
    ecosystem.meal_time: {from: 0.1, to: 5, scale: log}
