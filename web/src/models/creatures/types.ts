// This model's answers of /api/v1.
import type { Condition, RunsPage, Table } from "../../api/types";
import type { Point } from "../../ui/canvas";

export type Range = [min: number, max: number];

export interface EvolutionSettings {
  generations: number;
  max_steps: number | null;
  /** One of Evolution Gym's, which then stands in place of the objective and terrains. */
  task: string | null;
  objective: "distance" | "jump" | "efficiency";
  terrains: string[];
  archive: { x: string; y: string; x_range: Range; y_range: Range; bins: number };
}

export interface EvolutionCondition extends Condition {
  evolution: EvolutionSettings;
  recent: Table | null;
  summary_by_steps: Table;
  best_replicate: number | null;
}

/** Material codes, top row first. */
export type Body = number[][];

export interface GalleryPage extends RunsPage {
  /** The champions' bodies, by replicate. */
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
  /** Of a task's finished run: the median score from starts that differ a little. */
  nudged_fitness?: number | null;
  /** Likewise, in voxels. */
  deepest_penetration?: number;
  /** What its search saw. */
  selected_fitness?: number;
  /** These three are there if `fitness` is from fresh trials. */
  fresh_trials?: number;
  noiseless_fitness?: number | null;
  fresh_invalid_share?: number;
  /** Those of its task's rules, by name. */
  measures?: Record<string, number | null>;
  /** Sentences that say why its score should not be trusted. */
  flags: string[];
}

/** The best run of a condition. */
export interface Leader {
  condition: number;
  replicate: number;
  task: string | null;
  /** Of the condition, with a champion. */
  runs: number;
  is_done: boolean;
  /** Whether no other condition has a better one in its task. */
  leads_task: boolean;
  champion: Champion;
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
  /** Of a task's finished run. */
  best_episode: { body: Body; fitness: number } | null;
  /** Where the rules gave no number. */
  fault: string | null;
  lineage: Ancestor[];
  archive: Elite[];
}

export interface Frame {
  time: number;
  /** x, y, x, y and so on, of every object's points. */
  corners: number[];
  /** By cell of the body's grid. */
  commands: number[];
  centre: Point;
  /** The height of the ground, smoothed for a camera. */
  level: number;
  distance: number;
  /** The fitness so far. */
  score: number;
}

/** Corners are numbers of points. Only the robot's cells have a command's number. */
export type VoxelCell = [
  material: number,
  topLeft: number,
  topRight: number,
  bottomRight: number,
  bottomLeft: number,
  command?: number,
];

export interface Trial {
  task: string | null;
  /** Why a task's episode ended. */
  ending: string | null;
  /** All that moves, the robot first. */
  objects: { name: string; cells: VoxelCell[] }[];
  /** An index into `objects` of the one that the task is about, or 0. */
  load: number;
  /** By frame, where the robot is to go next. Empty in most tasks. */
  goals: number[];
  body: Body;
  fitness: number;
  valid: boolean;
  cause: string | null;
  /** As a champion's, for a creature that no run has checked. */
  flags: string[];
  /** Whether a creature's fitness comes from other trials than this. */
  is_one_of_many: boolean;
  fell: boolean;
  /** Where distance is measured from. */
  origin: number;
  /** How many voxels above the ground must be in the picture. */
  headroom: number;
  /** And how many from side to side. */
  view_width: number;
  settled_frame: number;
  frames: [Frame, ...Frame[]];
  ground: number[][];
}
