replicates: 3
program:
  command: [sh, -c, 'printf ''{"measures": {"square": %d}}'' $(($0 * $0))', "{n}"]
  parameters: {n: 1}
sweep:
  program.parameters.n: [2, 3]
