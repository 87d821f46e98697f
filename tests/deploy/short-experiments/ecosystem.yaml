replicates: 20
ecosystem: {days: 100}
