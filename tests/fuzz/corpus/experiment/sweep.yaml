ecosystem: {events: [{day: 1, food: 3}]}
sweep:
  ecosystem.meal_time: {from: 0.5, to: 1, step: 0.25}
  population: [{seeker: 1}, {titan: 2}]
condition_replicates: {1: 5}
--set events[0].day=4
--set sweep.food=[1, 2]
