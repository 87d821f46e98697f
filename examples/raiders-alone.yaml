# Two raiders at one food item both go hungry. How long do raiders last on their own?
# See extinction.csv.
replicates: 1000
ecosystem:
  days: 50
  population: {raider: 30}
