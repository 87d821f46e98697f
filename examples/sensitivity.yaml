# Which settings decide how many seekers are left? See sensitivity.csv. With
# `--set sample.method=morris --set sample.size=20` it screens them in far fewer runs.
replicates: 4
ecosystem:
  days: 50
record: {every: 50, series: false}
sample:
  method: sobol
  size: 512
  measure: final_seeker
  factors:
    ecosystem.food: {from: 50, to: 150}
    ecosystem.meal_time: {from: 0.5, to: 4}
    ecosystem.species.seeker.speed: {from: 4, to: 9}
    ecosystem.world_size: {from: 60, to: 140}
