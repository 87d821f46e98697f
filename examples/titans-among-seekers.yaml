# A titan takes most of a seeker's meal, but is slow and gets nothing beside another titan.
# How far do a few of them spread? See summary.csv.
replicates: 500
ecosystem:
  days: 200
  population: {seeker: 50, titan: 5}
