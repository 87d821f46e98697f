// This model's answers of /api/v1.
import type { Condition, RunsPage, Table } from "../../api/types";
import type { Point } from "../../ui/canvas";

export interface EvolutionSettings {
  generations: number;
  objective: "distance" | "jump" | "efficiency";
  terrains: string[];
  archive: { x: string; y: string; bins: number };
}

export interface EvolutionCondition extends Condition {
  evolution: EvolutionSettings;
  recent: Table | null;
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
