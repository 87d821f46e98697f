// Reads a day's script at a moment. What happens was all decided by the simulation.
import { between, type Point } from "../../ui/canvas";
import type { Day, Food, Forager } from "./types";

export interface Moment {
  day: Day;
  /** From the morning; it runs on through the night. */
  tick: number;
  /** 0 by day, and rising to 1 through the night. */
  night: number;
}

export interface Activity {
  state: "waiting" | "walking" | "eating" | "sleeping";
  at: Point;
  /** An index into the day's food. */
  target?: number;
}

export function activityOf(creature: Forager, { day, tick }: Moment): Activity {
  let at = creature.at;
  let target: number | undefined;
  for (const [start, end, x, y, food] of creature.legs) {
    if (tick < start) break;
    target = food;
    if (tick < end) {
      const part = (tick - start) / (end - start);
      return { state: "walking", at: [between(at[0], x, part), between(at[1], y, part)], target };
    }
    at = [x, y];
  }
  if (creature.food === null || creature.sat === null || tick < creature.sat) {
    return { state: tick >= day.ticks ? "sleeping" : "waiting", at };
  }
  const gone = day.food[creature.food]?.gone ?? 0;
  return tick < gone ? { state: "eating", at, target: creature.food } : { state: "sleeping", at };
}

export const isGone = (food: Food, { tick }: Moment): boolean =>
  food.gone !== null && tick >= food.gone;

export function seatedAt(food: Food, { day, tick }: Moment): Forager[] {
  return food.eaters
    .flatMap((index) => day.creatures[index] ?? [])
    .filter(({ sat }) => sat !== null && sat <= tick);
}

export type Selection =
  | { kind: "creature"; id: number }
  | { kind: "food"; day: number; index: number }
  | { kind: "species"; index: number };

/** The creature or food that is nearest to a point, within `reach`. */
export function thingAt([x, y]: Point, reach: number, moment: Moment): Selection | undefined {
  let nearest: Selection | undefined;
  const consider = (at: Point, thing: Selection) => {
    const distance = Math.hypot(at[0] - x, at[1] - y);
    if (distance < reach) [nearest, reach] = [thing, distance];
  };
  const { day, creatures, food } = moment.day;
  for (const creature of creatures)
    consider(activityOf(creature, moment).at, { kind: "creature", id: creature.id });
  food.forEach(
    (item, index) => isGone(item, moment) || consider(item.at, { kind: "food", day, index }),
  );
  return nearest;
}
