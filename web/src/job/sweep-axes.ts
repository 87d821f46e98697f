// Finds the directions in which a design's conditions differ, and slices along them.
import type { Conditions, Experiment } from "../api/types";
import { cellText, NAME_COLUMN, shortKey } from "../ui/format";

/** Something that conditions can be set out by. */
export interface Axis {
  title: string;
  /** Axes of one factor change together, and those of two factors are crossed. */
  factor: Factor;
  /** For each condition, an index into `labels`. */
  places: number[];
  labels: string[];
  /** Beside `labels`, in rising order, if all of them are numbers. */
  numbers?: number[];
}

/** A swept key, or a list or sample of conditions. */
interface Factor {
  /** For each condition. */
  levels: string[];
  count: number;
  /** Whether its keys vary freely of each other, so that no one of them puts it in order. */
  isScattered?: boolean;
  describe: (condition: number) => string;
}

/** A longer list without names is more like a sample. */
const MAX_LISTED = 60;

const isNumber = (text: string): boolean => text !== "" && Number.isFinite(Number(text));

function axisOf(
  title: string,
  factor: Factor,
  values: string[],
  label: (value: string, condition: number) => string,
  mayBeNumbers: boolean,
): Axis {
  const example = new Map(values.map((value, condition) => [value, condition]));
  const distinct = [...example.keys()];
  const numeric = mayBeNumbers && distinct.every(isNumber);
  if (numeric) distinct.sort((a, b) => Number(a) - Number(b));
  const placeOf = new Map(distinct.map((value, i) => [value, i]));
  return {
    title,
    factor,
    places: values.map((value) => placeOf.get(value) ?? 0),
    labels: distinct.map((value) => label(value, example.get(value) ?? 0)),
    numbers: numeric ? distinct.map(Number) : undefined,
  };
}

/** Whether each level of its factor has a place to itself, as a line or a heat map needs. */
export const isDistinct = (axis: Axis): boolean =>
  !axis.factor.isScattered && axis.labels.length === axis.factor.count;

export function axesOf({ columns, rows }: Conditions, experiment: Experiment): Axis[] {
  const { json, ranges, is_sample: isSample } = experiment;
  const swept = Object.keys((JSON.parse(json) as { sweep?: object }).sweep ?? {});
  const textOf = (column: string, condition: number) =>
    cellText(column, rows[condition]?.[columns.indexOf(column)] ?? "", ranges);
  const factorOf = (own: string[]): Factor => {
    const indices = own.map((column) => columns.indexOf(column));
    const levels = rows.map((row) => JSON.stringify(indices.map((i) => row[i])));
    const describe = (condition: number) =>
      (own[0] === NAME_COLUMN && rows[condition]?.[0]) ||
      own
        .filter((column) => column !== NAME_COLUMN)
        .map((column) => `${shortKey(column)} ${textOf(column, condition)}`)
        .join(", ");
    return { levels, count: new Set(levels).size, describe };
  };
  const keyAxis = (column: string, factor = factorOf([column])) => {
    const values = rows.map((row) => row[columns.indexOf(column)] ?? "");
    return axisOf(
      shortKey(column),
      factor,
      values,
      (value) => cellText(column, value, ranges),
      true,
    );
  };

  const sweepAxes = columns.filter((column) => swept.includes(column)).map((one) => keyAxis(one));
  const listed = columns.filter((column) => !swept.includes(column));
  const list = factorOf(listed);
  const keys = listed.filter((column) => column !== NAME_COLUMN);
  const named = keys.length < listed.length;
  const crossed = keys.map((column) => keyAxis(column));
  const isGrid = crossed.reduce((cells, { factor }) => cells * factor.count, 1) === list.count;
  if (!named && !isSample && isGrid) return [...crossed, ...sweepAxes];

  if (!named && (isSample || list.count > MAX_LISTED)) {
    const points = { ...list, isScattered: keys.length > 1 };
    return [...keys.map((column) => keyAxis(column, points)), ...sweepAxes];
  }
  const listAxes = keys.map((column) => keyAxis(column, list));
  const byName = axisOf("condition", list, list.levels, (_, i) => list.describe(i), false);
  return [byName, ...listAxes.filter(isDistinct), ...sweepAxes];
}

/** The conditions that differ from `current` only along the axes `shown`, and what stays put. */
export function sliceOf(axes: Axis[], shown: Axis[], current: number) {
  const held = [...new Set(axes.map(({ factor }) => factor))].filter(
    (factor) => !shown.some((axis) => axis.factor === factor),
  );
  const all = axes[0]?.places.map((_, condition) => condition) ?? [];
  const like = current < all.length ? current : 0;
  return {
    conditions: all.filter((i) => held.every(({ levels }) => levels[i] === levels[like])),
    held: held.map((factor) => factor.describe(like)),
  };
}
