ecosystem: {days: 20}
optimize:
  maximize: total_population
  population: 8
  generations: 4
  factors:
    ecosystem.food: {from: 20, to: 400, scale: log}
    ecosystem.meal_time: {from: 0.1, to: 5}
