# Is it worth evolving the body? Both conditions start from the same drawn body and share their
# seeds, so `deme compare` can pair their runs.
replicates: 20
evolution:
  generations: 200
  # 1 is rigid, 2 soft, 3 a horizontal muscle and 4 a vertical one.
  body: |
    1 3 3 3 1
    1 3 3 3 1
    4 2 . 2 4
    4 4 . 4 4
    4 4 . 4 4
conditions:
  - name: brain only
    evolution.evolve_body: false
  - name: body and brain
    evolution.evolve_body: true
