name: "a \u00e9"
seed: 1_000
replicates: 3e1
timeout: 1h30m
ecosystem:
  population: &p {seeker: 3, Fox: 010, swift: 1, raider: 1, titan: 1}
  species:
    fox: {speed: 4, color: "#abc", shares: &s {fox: 1, seeker: 0, raider: 0, swift: 0, titan: .5}}
    seeker: {shares: {fox: 0}, mutates_to: {fox: 0.1}}
    raider.shares.fox: 0
    swift: {shares: {<<: *s, fox: 0}}
    titan.shares.fox: 1
  events:
    - {day: 2, add: *p}
stop_when: {measure: final_fox, half_width: 2}
