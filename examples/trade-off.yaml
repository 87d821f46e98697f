# Which worlds suit both seekers and titans? One gains at the other's cost, and front.csv has the
# best compromises.
ecosystem:
  days: 25
optimize:
  algorithm: nsga2
  maximize: [final_seeker, final_titan]
  population: 32
  generations: 12
  runs_per_candidate: 4
  factors:
    ecosystem.meal_time: {from: 0.2, to: 6, scale: log}
    ecosystem.world_size: {from: 40, to: 300}
