# Seekers and raiders are the doves and hawks of game theory, which expects half of each when they
# meet at random. What changes when they have to walk to their food? See summary.csv.
replicates: 500
ecosystem:
  days: 200
  population: {seeker: 50, raider: 50}
record: {series: false}
sweep:
  ecosystem.mixing: [spatial, random]
