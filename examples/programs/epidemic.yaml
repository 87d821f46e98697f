# A Python function as the model. The share z that is ever infected should solve the final-size
# equation, 1 - z = 0.99 exp(-z beta / gamma).
replicates: 100
program:
  function: sir.py:simulate
  reuse: true
  parameters: {beta: 0.3, gamma: 0.1, people: 2000, first_cases: 20, days: 120}
sweep:
  program.parameters.beta: [0.2, 0.3, 0.4]
