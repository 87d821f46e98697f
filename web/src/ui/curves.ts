import * as Plot from "@observablehq/plot";
import { INK } from "./chart";
import { number } from "./format";

export interface CurvePoint {
  x: number;
  y: number;
  low?: number;
  high?: number;
}

export interface Curve {
  name: string;
  colour: string;
  dashed?: boolean;
  points: CurvePoint[];
}

export interface CurveOptions {
  x: string;
  y: string;
  /** The axis runs at least this far, so that it stays put while results come in. */
  xEnd?: number;
  height?: number;
  steps?: boolean;
  share?: boolean;
}

const LABEL_GAP = 14;
const MARGINS = { top: 30, bottom: 42 };

function extent(values: (number | undefined)[]): [number, number] {
  const finite = values.filter((value): value is number => Number.isFinite(value));
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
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

/** Lines with bands, named at their ends so that colour is not needed to tell them apart. */
export function curvesPlot(curves: Curve[], options: CurveOptions): Plot.PlotOptions {
  const { height = 300, steps, share } = options;
  const all = curves.flatMap(({ name, points }) => points.map((point) => ({ ...point, name })));
  const [left, right] = extent([...all.map(({ x }) => x), options.xEnd]);
  const [least, most] = extent([...all.map(({ y }) => y), 0]);
  const [lowest, highest] = extent([least, most, ...all.flatMap(({ low, high }) => [low, high])]);
  // The band of two or three runs can be many times as wide as the curve is high.
  const room = (most - least || 1) / 2;
  const floor = least >= 0 ? 0 : Math.max(lowest, least - room);
  const domain = share ? [0, 1] : [floor, Math.max(Math.min(highest, most + room), floor + room)];
  const [bottom = 0, top = 1] = domain;
  const gap = ((top - bottom) * LABEL_GAP) / (height - MARGINS.top - MARGINS.bottom);
  const labels = endLabels(curves, bottom, top, gap);
  const curve = steps ? "step-after" : "linear";
  const longest = Math.max(...curves.map(({ name }) => Math.min(name.length, 20)));
  const atEnd = { x: right, y: "y" };

  return {
    height,
    marginRight: 30 + 7 * longest,
    x: {
      label: options.x,
      labelAnchor: "center",
      labelArrow: "none",
      domain: [left, right],
      ticks: Math.min(6, right - left),
    },
    y: {
      label: options.y,
      labelArrow: "none",
      domain,
      nice: true,
      grid: true,
      ticks: height < 220 ? 3 : 6,
      tickSize: 0,
      tickFormat: share ? ".0%" : undefined,
    },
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
      curves.map(({ points, colour, dashed }) =>
        Plot.lineY(points, {
          x: "x",
          y: "y",
          stroke: colour,
          strokeWidth: 2,
          strokeDasharray: dashed ? "4 4" : undefined,
          marker: points.length === 1 ? "circle" : undefined,
          curve,
        }),
      ),
      Plot.dot(labels, { ...atEnd, dx: 11, r: 3.5, fill: (label) => label.curve.colour }),
      Plot.text(labels, {
        ...atEnd,
        dx: 19,
        text: (label) => label.curve.name,
        textAnchor: "start",
        fill: INK,
      }),
      Plot.tip(
        all,
        Plot.pointer({
          x: "x",
          y: "y",
          title: (point: (typeof all)[number]) =>
            `${point.name}: ${number(point.y)}\n${options.x} ${number(point.x)}` +
            (Number.isFinite(point.low) ? `\n${number(point.low)} to ${number(point.high)}` : ""),
        }),
      ),
    ],
  };
}
