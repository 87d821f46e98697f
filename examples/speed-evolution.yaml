# Seekers compete for scarce food, and a child's speed differs a little from its parent's. Does
# speed keep rising, and where does it settle once moving has a cost? Two first speeds show whether
# the start matters. See mean_speed and sd_speed in summary.csv.
replicates: 40
ecosystem:
  days: 2000
  food: 50
  population: {seeker: 100}
  heredity: {speed_step: 1}
record: {every: 20, series: false}
sweep:
  ecosystem.movement_cost: [0, 0.0003, 0.001]
  ecosystem.species.seeker.speed: [2, 15]
