evolution: {population: 16, generations: 10}
