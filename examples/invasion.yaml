# Five newcomers arrive on day 20 in a world that one other species has had to itself. Are any of
# their kind left 100 days later? See `established_SPECIES` in outcomes.csv. Raiders and titans
# dwindle on their own, so their invaders often find an empty world.
replicates: 400
ecosystem:
  days: 120
record: {series: false}
conditions:
  - name: raider among seekers
    ecosystem.population: {seeker: 100}
    ecosystem.events: [{day: 20, add: {raider: 5}}]
  - name: swift among seekers
    ecosystem.population: {seeker: 100}
    ecosystem.events: [{day: 20, add: {swift: 5}}]
  - name: titan among seekers
    ecosystem.population: {seeker: 100}
    ecosystem.events: [{day: 20, add: {titan: 5}}]
  - name: seeker among raiders
    ecosystem.population: {raider: 100}
    ecosystem.events: [{day: 20, add: {seeker: 5}}]
  - name: swift among raiders
    ecosystem.population: {raider: 100}
    ecosystem.events: [{day: 20, add: {swift: 5}}]
  - name: titan among raiders
    ecosystem.population: {raider: 100}
    ecosystem.events: [{day: 20, add: {titan: 5}}]
  - name: seeker among swifts
    ecosystem.population: {swift: 100}
    ecosystem.events: [{day: 20, add: {seeker: 5}}]
  - name: raider among swifts
    ecosystem.population: {swift: 100}
    ecosystem.events: [{day: 20, add: {raider: 5}}]
  - name: titan among swifts
    ecosystem.population: {swift: 100}
    ecosystem.events: [{day: 20, add: {titan: 5}}]
  - name: seeker among titans
    ecosystem.population: {titan: 100}
    ecosystem.events: [{day: 20, add: {seeker: 5}}]
  - name: raider among titans
    ecosystem.population: {titan: 100}
    ecosystem.events: [{day: 20, add: {raider: 5}}]
  - name: swift among titans
    ecosystem.population: {titan: 100}
    ecosystem.events: [{day: 20, add: {swift: 5}}]
