episode:
  task: Walker-v0
  body: [[3, 4]]
conditions:
  - {name: rows, episode.actions: [[0.6, 1.6], [1.1, 1e0]]}
  - {name: packed, episode.actions: {columns: 2, base64: "AAAAAAAA8D8AAAAAAAD4Pw=="}}
