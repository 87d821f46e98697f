import * as Plot from "@observablehq/plot";
import { numberIn, type Row } from "../api/table";
import { type Figure, INK, MARGINS } from "./chart";
import { counted, type Extent, extentOf, formatAmong, number, percent } from "./format";
import { type AxisStyle, fit, LINE, numbersAcross, numbersUp, widestOf } from "./labels";

export interface CurvePoint {
  x: number;
  y: number;
  low?: number;
  high?: number;
  /** The runs that it is the mean of. */
  n?: number;
}

export interface Curve {
  name: string;
  colour: string;
  dashed?: boolean;
  /** Its points stand alone, as measurements do. */
  dotted?: boolean;
  points: CurvePoint[];
}

export interface CurveOptions {
  x: string;
  y: string;
  /** The axis runs at least this far, so that it stays put while results come in. */
  xEnd?: number;
  /** By default that axis counts in whole numbers. */
  xStyle?: Pick<AxisStyle, "whole" | "format">;
  height?: number;
  steps?: boolean;
  share?: boolean;
  /** Said in place of a chart with no points. */
  empty?: string;
}

/** A point from a summary's row. The interval's columns may have a prefix. */
export const pointOf = (row: Row, x: string, y: string, interval = ""): CurvePoint => ({
  x: numberIn(row, x),
  y: numberIn(row, y),
  low: numberIn(row, `${interval}ci_low`),
  high: numberIn(row, `${interval}ci_high`),
  n: numberIn(row, `${interval}n`),
});

/** A sentence on the runs that a curve rests on. Its chart marks where their number changes. */
export function basisOf(points: CurvePoint[], noun = "run", plural?: string): string {
  const [least, most] = extentOf(points.map(({ n }) => n || NaN));
  if (!(most > 1)) return most === 1 ? `Of one ${noun}.` : "";
  const runs = counted(most, noun, plural);
  const band = points.some(({ low }) => Number.isFinite(low)) ? ", with a 95% interval" : "";
  return least === most
    ? `Mean of ${runs}${band}.`
    : `Mean of ${number(least)} to ${runs}${band}. The n along the top says how many have a value there.`;
}

/** From 0, and with the bands as far as they do not dwarf the curves. */
function heightsOf(points: CurvePoint[]): Extent {
  const [least, most] = extentOf([...points.map(({ y }) => y), 0]);
  const ends = points.flatMap(({ low, high }) => [low, high]);
  const [lowest, highest] = extentOf([least, most, ...ends]);
  // The band of two or three runs can be many times as wide as the curve is high.
  const room = (most - least || 1) / 2;
  const floor = least >= 0 ? 0 : Math.max(lowest, least - room);
  return [floor, Math.max(Math.min(highest, most + room), floor + room)];
}

/** Each curve's name at the height where it ends, moved apart where they would overlap. */
function endLabels(curves: Curve[], bottom: number, top: number, gap: number) {
  const labels = curves
    .map((curve) => ({ curve, y: curve.points.findLast(({ y }) => Number.isFinite(y))?.y ?? NaN }))
    .filter(({ y }) => Number.isFinite(y))
    .sort((a, b) => a.y - b.y);
  let lowest = bottom;
  for (const label of labels) {
    label.y = Math.max(label.y, lowest);
    lowest = label.y + gap;
  }
  let highest = top;
  for (const label of [...labels].reverse()) {
    label.y = Math.min(label.y, highest);
    highest = label.y - gap;
  }
  return labels;
}

interface CountSpan {
  x: number;
  least: number;
  most: number;
}

const countText = ({ least, most }: Omit<CountSpan, "x">) =>
  `n = ${number(least)}${most > least ? `–${number(most)}` : ""}`;

/** Spans of at least `gap`, each with its values of `n`. None if that is the same throughout. */
function countSpans(points: CurvePoint[], gap: number): CountSpan[] {
  const spans: CountSpan[] = [];
  for (const { x, n } of points) {
    if (!n) continue;
    const last = spans.at(-1);
    if (!last || (x >= last.x + gap && (n !== last.least || n !== last.most))) {
      spans.push({ x, least: n, most: n });
    } else {
      last.least = Math.min(last.least, n);
      last.most = Math.max(last.most, n);
    }
  }
  return spans.length === 1 && spans[0]?.least === spans[0]?.most ? [] : spans;
}

/** Lines with bands, named at their ends so that colour is not needed to tell them apart. */
export function curvesPlot(curves: Curve[], options: CurveOptions, width: number): Figure | string {
  const { steps, share } = options;
  const all = curves.flatMap(({ name, points }) => points.map((point) => ({ ...point, name })));
  if (!all.some(({ y }) => Number.isFinite(y))) return options.empty ?? "There are no values yet";
  const margins = MARGINS.marginTop + MARGINS.marginBottom;
  const room = Math.max((options.height ?? 300) - margins, LINE * curves.length);
  const up = numbersUp(share ? [0, 1] : heightsOf(all), room, {
    label: options.y,
    format: share ? percent : undefined,
  });
  const [bottom, top] = up.y.domain;
  const labels = endLabels(curves, bottom, top, ((top - bottom) * LINE) / room);
  const nameOf = ({ name }: Curve) => fit(name, Math.min(160, 0.28 * width));
  const marginRight = 24 + widestOf(curves.map(nameOf));
  const across = width - up.marginLeft - marginRight;
  const x = numbersAcross(extentOf([...all.map((point) => point.x), options.xEnd]), across, {
    label: options.x,
    whole: true,
    ...options.xStyle,
  });
  const xText = options.xStyle?.format ?? number;
  const yText = formatAmong(all.map(({ y }) => y));
  const leading = curves[0]?.points ?? [];
  const [, most] = extentOf([0, ...leading.map(({ n }) => n)]);
  const countWidth = 14 + widestOf([countText({ least: most, most: most + 1 })]);
  const counts = countSpans(leading, ((x.domain[1] - x.domain[0]) * countWidth) / across);
  const curve = steps ? "step-after" : "linear";
  const atEnd = { x: x.domain[1], y: "y" };
  const isAlone = (points: CurvePoint[], i: number) =>
    !Number.isFinite(points[i - 1]?.y) && !Number.isFinite(points[i + 1]?.y);

  return {
    ...up,
    x,
    height: room + margins,
    marginRight,
    marks: [
      curves.map(({ points, colour }) =>
        Plot.areaY(points, {
          x: "x",
          y1: "low",
          y2: "high",
          fill: colour,
          fillOpacity: 0.13,
          curve,
          clip: true,
        }),
      ),
      curves.map(({ points, colour, dashed, dotted }) =>
        Plot.lineY(dotted ? [] : points, {
          x: "x",
          y: "y",
          stroke: colour,
          strokeWidth: 2,
          strokeDasharray: dashed ? "4 4" : undefined,
          curve,
        }),
      ),
      // A line needs two points.
      curves.map(({ points, colour, dotted }) =>
        Plot.dot(
          points.filter((_, i) => dotted ?? isAlone(points, i)),
          { x: "x", y: "y", fill: colour, r: 2.5 },
        ),
      ),
      Plot.ruleX(counts, { x: "x", y1: top, y2: top + ((top - bottom) * 12) / room }),
      Plot.text(counts, { x: "x", y: top, dx: 4, dy: -7, text: countText, textAnchor: "start" }),
      Plot.dot(labels, { ...atEnd, dx: 11, r: 3.5, fill: (label) => label.curve.colour }),
      Plot.text(labels, {
        ...atEnd,
        dx: 19,
        text: (label) => nameOf(label.curve),
        textAnchor: "start",
        fill: INK,
      }),
      Plot.tip(
        all,
        Plot.pointer({
          x: "x",
          y: "y",
          title: (point: (typeof all)[number]) =>
            `${point.name}: ${yText(point.y)}\n${options.x} ${xText(point.x)}` +
            (Number.isFinite(point.low) ? `\n${yText(point.low)} to ${yText(point.high)}` : "") +
            (point.n ? `\nn = ${number(point.n)}` : ""),
        }),
      ),
    ],
  };
}
