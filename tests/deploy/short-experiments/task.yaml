evolution: {task: Walker-v0, population: 4, generations: 1}
