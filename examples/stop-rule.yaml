# Each food supply gets only as many replicates as it takes to know the chance that seekers die
# out to within 5 points. conditions.csv shows how many that was.
replicates: 1000
stop_when:
  measure: extinct_seeker
  half_width: 0.05
ecosystem:
  days: 100
  population: {seeker: 30, swift: 30}
record: {series: false}
sweep:
  ecosystem.food: [25, 50, 100, 200]
