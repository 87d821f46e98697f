# One run of `codesign`, with its defaults, on each of Evolution Gym's 32 tasks. It needs their worlds.
# docs/benchmark.md has the results, and records.csv the scores to beat.
seed: 3
evolution: {algorithm: codesign, task: Walker-v0}
conditions:
  - evolution: {task: Walker-v0, max_steps: 5000000}
  - evolution: {task: BridgeWalker-v0, max_steps: 1500000}
  - evolution: {task: BidirectionalWalker-v0, max_steps: 29500000}
  - evolution: {task: Carrier-v0, max_steps: 5000000}
  - evolution: {task: Carrier-v1, max_steps: 3000000}
  - evolution: {task: Pusher-v0, max_steps: 12000000}
  - evolution: {task: Pusher-v1, max_steps: 5000000}
  - evolution: {task: Thrower-v0, max_steps: 15000000}
  - evolution: {task: Catcher-v0, max_steps: 10000000}
  - evolution: {task: BeamToppler-v0, max_steps: 4000000}
  - evolution: {task: BeamSlider-v0, max_steps: 5000000}
  - evolution: {task: Lifter-v0, max_steps: 10000000}
  - evolution: {task: AreaMaximizer-v0, max_steps: 3000000}
  - evolution: {task: AreaMinimizer-v0, max_steps: 3000000}
  - evolution: {task: WingspanMazimizer-v0, max_steps: 8000000}
  - evolution: {task: HeightMaximizer-v0, max_steps: 3000000}
  - evolution: {task: Climber-v0, max_steps: 10000000}
  - evolution: {task: Climber-v1, max_steps: 4000000}
  - evolution: {task: Climber-v2, max_steps: 4000000}
  - evolution: {task: UpStepper-v0, max_steps: 29500000}
  - evolution: {task: DownStepper-v0, max_steps: 3000000}
  - evolution: {task: ObstacleTraverser-v0, max_steps: 29500000}
  - evolution: {task: ObstacleTraverser-v1, max_steps: 10000000}
  - evolution: {task: Hurdler-v0, max_steps: 5000000}
  - evolution: {task: PlatformJumper-v0, max_steps: 4000000}
  - evolution: {task: GapJumper-v0, max_steps: 20000000}
  - evolution: {task: Traverser-v0, max_steps: 6000000}
  - evolution: {task: CaveCrawler-v0, max_steps: 3000000}
  - evolution: {task: Flipper-v0, max_steps: 24000000}
  - evolution: {task: Jumper-v0, max_steps: 10000000}
  - evolution: {task: Balancer-v0, max_steps: 3000000}
  - evolution: {task: Balancer-v1, max_steps: 3000000}
