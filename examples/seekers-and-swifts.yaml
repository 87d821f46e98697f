# Seekers and swifts share evenly, and differ only in speed. Do both last?
# See `coexistence` and `extinct_seeker` in outcomes.csv.
replicates: 500
ecosystem:
  days: 200
  population: {seeker: 30, swift: 30}
