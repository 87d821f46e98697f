import type { Condition, Table } from "../../api/types";

export interface Goal {
  measure: string;
  maximize: boolean;
}

export interface SearchCondition extends Condition {
  goals: [Goal, ...Goal[]];
  /** With several goals: the first searches' rows of front.csv. */
  front: Table | null;
  /** The search with the best candidate, and that one's value of the first goal. */
  best: { replicate: number; value: number } | null;
}
