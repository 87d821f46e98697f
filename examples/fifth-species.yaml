# A new species needs a speed, its share against every species, and their shares against it.
# The warden shares fairly with the peaceful, and spoils the meal of those who grab.
replicates: 200
ecosystem:
  population: {seeker: 20, raider: 20, swift: 20, titan: 20, warden: 20}
  species:
    warden:
      speed: 7
      colour: "#2e9e5b"
      shares: {seeker: 0.5, raider: 0.4, swift: 0.5, titan: 0.4, warden: 0.5}
    seeker: {shares: {warden: 0.5}}
    raider: {shares: {warden: 0.1}}
    swift: {shares: {warden: 0.5}}
    titan: {shares: {warden: 0.1}}
