# Three methods on four hard tasks, with five runs each of three million steps. It needs the tasks' worlds.
# docs/benchmark.md has the results.
seed: 4
replicates: 5
evolution: {task: UpStepper-v0, max_steps: 3000000}
conditions:
  - evolution: {task: UpStepper-v0, algorithm: codesign}
  - evolution: {task: GapJumper-v0, algorithm: codesign}
  - evolution: {task: ObstacleTraverser-v0, algorithm: codesign}
  - evolution: {task: Thrower-v0, algorithm: codesign}

  # The method of paper.yaml. These steps pay for only the first six of its bodies.
  - evolution:
      <<: &paper
        algorithm: evogym_ga
        population: 6
        evogym_ga: {bodies: 6}
        learning: {steps: 512000}
        ppo: {preset: evogym}
      task: UpStepper-v0
  - evolution: {<<: *paper, task: GapJumper-v0}
  - evolution: {<<: *paper, task: ObstacleTraverser-v0}
  - evolution: {<<: *paper, task: Thrower-v0}

  # CMA-ES on bodies and waves, with settings that were tuned for each task.
  - evolution:
      <<: &cma_es
        algorithm: cma_es
        mutation: {initial_sd: 0.3}
        noise: {start: 0.001}
      task: UpStepper-v0
      population: 128
      cma_es: {step_size: 0.7}
      give_up: {after: 110, gain: 0.3, on_penetration: true}
      finalists: 20
  - evolution:
      <<: *cma_es
      task: GapJumper-v0
      population: 128
      cma_es: {step_size: 1}
      give_up: {after: 50, gain: 0.4, on_penetration: true}
      finalists: 40
      noiseless_final: true
  - evolution:
      <<: *cma_es
      task: ObstacleTraverser-v0
      population: 96
      cma_es: {step_size: 0.5}
      give_up: {after: 120, gain: 0.3, on_penetration: true}
      finalists: 20
  - evolution:
      <<: *cma_es
      task: Thrower-v0
      population: 96
      cma_es: {step_size: 1.2}
      give_up: {after: 100, gain: 0.1, on_penetration: true}
      finalists: 20
