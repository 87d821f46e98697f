# Titans with nobody to take food from. See extinction.csv.
replicates: 1000
ecosystem:
  days: 50
  population: {titan: 30}
