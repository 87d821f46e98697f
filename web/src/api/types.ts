// The answers of /api/v1, which docs/dashboard.md describes.

export type Cell = number | string | null;

export interface Table {
  columns: string[];
  rows: (Cell[] | null)[];
}

export interface Server {
  mode: "coordinator" | "folder" | "report";
  program_version: string;
}

export interface Job {
  id: number;
  name: string;
  model: "ecosystem" | "evolution";
  state: "queued" | "running" | "paused" | "done" | "failed" | "cancelled" | "timed_out";
  done: number;
  total: number;
  unit: "runs" | "generations";
  failed_runs: number;
  reason: string | null;
  suspect: string | null;
  priority: number;
  submitted: string;
  running_seconds: number;
  rate: number;
}

export interface Worker {
  name: string;
  threads: number;
  instruction_set: string;
  program_version: string;
  connected_seconds: number;
  tasks_held: number;
  tasks_done: number;
  tasks_failed: number;
  busy_seconds: number;
  shut_out: string | null;
}

export interface Experiment {
  conditions: number;
  runs: number;
  is_sample: boolean;
  measures: string[];
  tables: string[];
  yaml: string;
  json: string;
}

export interface Conditions {
  columns: string[];
  rows: string[][];
}

export interface Species {
  name: string;
  colour: string;
  speed: number;
  shares: Record<string, number>;
}

export interface EcosystemSettings {
  days: number;
  world_size: number;
  tick_rate: number;
  species: Species[];
}

export interface EvolutionSettings {
  generations: number;
  objective: "distance" | "jump" | "efficiency";
  terrains: string[];
  archive: { x: string; y: string; bins: number };
}

interface AnyCondition {
  columns: string[];
  cells: string[];
  replicates: number;
  runs: { counted: number; done: number; partial: number; failed: number };
  summary: Table;
  outcomes: Table;
}

export interface EcosystemCondition extends AnyCondition {
  ecosystem: EcosystemSettings;
  extinction: Table;
}

export interface EvolutionCondition extends AnyCondition {
  evolution: EvolutionSettings;
  recent: Table | null;
  best_replicate: number | null;
}

export type Condition = EcosystemCondition | EvolutionCondition;

/** Material codes, top row first. */
export type Body = number[][];

export interface RunsPage extends Table {
  page_size: number;
  bodies: Record<string, Body>;
}

export interface Ancestor {
  body: Body;
  fitness: number | null;
  generation: number;
}

export interface Champion extends Ancestor {
  /** Absent until the run is done; null if that trial is invalid. */
  fine_fitness?: number | null;
  step_sensitive?: boolean;
}

export interface Elite {
  x: number;
  y: number;
  body: Body;
  fitness: number;
}

export interface Run {
  first: Champion | null;
  best: Champion | null;
  lineage: Ancestor[];
  archive: Elite[];
}

export type Point = [x: number, y: number];

export interface Frame {
  time: number;
  corners: number[];
  commands: number[];
  centre: Point;
  /** The height of the ground, smoothed for a camera. */
  level: number;
  distance: number;
}

export interface Trial {
  body: Body;
  fitness: number;
  valid: boolean;
  cause: string | null;
  fell: boolean;
  /** Where distance is measured from. */
  origin: number;
  /** How many voxels above the ground must be in the picture. */
  headroom: number;
  settled_frame: number;
  frames: [Frame, ...Frame[]];
  ground: number[][];
}

export type Leg = [start: number, end: number, x: number, y: number, food: number];

export interface Forager {
  id: number;
  species: number;
  speed: number;
  born: number;
  at: Point;
  legs: Leg[];
  sat: number | null;
  food: number | null;
  score: number;
  survives: boolean;
}

export interface Food {
  at: Point;
  closed: number | null;
  gone: number | null;
  eaters: number[];
}

export type Measures = Record<string, number | null>;

export interface Day {
  day: number;
  ticks: number;
  food: Food[];
  creatures: Forager[];
  births: { parent: number; species: number; at: Point }[];
  measures_before: Measures;
  measures_after: Measures;
  /** A day, and then each species' population. */
  history: [number, ...number[]][];
}

export interface Key {
  path: string;
  type: string;
  default: string;
  min: number | null;
  max: number | null;
  above: number | null;
  choices: string[];
  doc: string;
}

export interface Schema {
  keys: Key[];
  defaults: Record<Job["model"], Record<string, unknown>>;
}

export interface Fault {
  error: string;
  line?: number;
  key?: string;
  cause?: string;
}
