evolution: {task: Walker-v0, algorithm: ppo, body: 333|303, max_steps: 10000}
