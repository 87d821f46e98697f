// This model's answers of /api/v1.
import type { Condition, Table } from "../../api/types";
import type { Point } from "../../ui/canvas";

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

export interface EcosystemCondition extends Condition {
  ecosystem: EcosystemSettings;
  extinction: Table;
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
  /** By events, before the day began. */
  removed: number;
  creatures: Forager[];
  births: { parent: number; species: number; at: Point }[];
  measures_before: Measures;
  measures_after: Measures;
  /** A day, and then each species' population. */
  history: [number, ...number[]][];
}
