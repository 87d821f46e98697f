import * as Plot from "@observablehq/plot";
import { ACCENT, INK } from "../ui/chart";
import { number, shortKey } from "../ui/format";

export interface Estimate {
  condition: number;
  cells: string[];
  mean: number;
  low: number;
  high: number;
}

export interface SweepChart {
  estimates: Estimate[];
  columns: string[];
  measure: string;
  /** Indices into `columns`. */
  x: number;
  y?: number;
  current: number;
}

const MAX_TICKS = 16;
const MAX_LABELLED_CELLS = 150;
const MAX_WHISKERS = 300;

const isNumber = (text = ""): boolean => text !== "" && Number.isFinite(Number(text));

function valuesOf(estimates: Estimate[], column: number): string[] {
  const values = [...new Set(estimates.map(({ cells }) => cells[column] ?? ""))];
  return values.every(isNumber) ? values.sort((a, b) => Number(a) - Number(b)) : values;
}

const someOf = (values: string[]): string[] =>
  values.filter((_, i) => i % Math.ceil(values.length / MAX_TICKS) === 0);

const describe =
  ({ columns, measure }: SweepChart) =>
  (estimate: Estimate) =>
    [
      `Condition ${estimate.condition}`,
      ...columns.map((column, i) => `${shortKey(column)}: ${estimate.cells[i]}`),
      `${measure}: ${number(estimate.mean)}`,
    ].join("\n");

/** The measure along one key: a line if the key is a number with one condition at each value. */
export function linePlot(chart: SweepChart): Plot.PlotOptions {
  const { estimates, columns, measure, current } = chart;
  const values = valuesOf(estimates, chart.x);
  const numeric = values.every(isNumber);
  const x = ({ cells }: Estimate) => (numeric ? Number(cells[chart.x]) : cells[chart.x]);
  const isLine = numeric && values.length === estimates.length;
  const few = estimates.length <= MAX_WHISKERS;
  const sorted = isLine ? [...estimates].sort((a, b) => Number(x(a)) - Number(x(b))) : estimates;
  return {
    height: 340,
    marginRight: 24,
    x: {
      label: shortKey(columns[chart.x] ?? ""),
      labelAnchor: "center",
      labelArrow: "none",
      ...(numeric ? { inset: 12 } : { type: "point", domain: values, ticks: someOf(values) }),
    },
    y: { label: measure, labelArrow: "none", grid: true, nice: true, tickSize: 0 },
    marks: [
      isLine && Plot.areaY(sorted, { x, y1: "low", y2: "high", fill: ACCENT, fillOpacity: 0.15 }),
      isLine && Plot.lineY(sorted, { x, y: "mean", stroke: ACCENT, strokeWidth: 2 }),
      !isLine && few && Plot.ruleX(sorted, { x, y1: "low", y2: "high", stroke: ACCENT }),
      (few || !isLine) && Plot.dot(sorted, { x, y: "mean", fill: ACCENT, r: few ? 3.5 : 1.5 }),
      Plot.dot(
        sorted.filter(({ condition }) => condition === current),
        { x, y: "mean", stroke: INK, r: 7 },
      ),
      Plot.tip(sorted, Plot.pointer({ x, y: "mean", title: describe(chart) })),
    ].map((mark) => mark || null),
  };
}

/** Dark for low values and light for high ones, so that it reads without colour too. */
export function heatScale(values: number[]) {
  const finite = values.filter(Number.isFinite).sort((a, b) => a - b);
  const [least = 0, most = 0] = [finite[0], finite.at(-1)];
  const domain = [least, most > least ? most : least + 1] as const;
  return {
    scale: { type: "linear", scheme: "viridis", domain } satisfies Plot.ScaleOptions,
    inkOn: (value: number) => (value > least + 0.6 * (domain[1] - least) ? INK : "white"),
  };
}

export function heatMap(chart: SweepChart & { y: number }): Plot.PlotOptions {
  const { estimates, columns, measure, current } = chart;
  const [across, up] = [valuesOf(estimates, chart.x), valuesOf(estimates, chart.y)];
  const at = {
    x: ({ cells }: Estimate) => cells[chart.x],
    y: ({ cells }: Estimate) => cells[chart.y],
  };
  const known = estimates.filter(({ mean }) => Number.isFinite(mean));
  const { scale, inkOn } = heatScale(known.map(({ mean }) => mean));
  const labelled = estimates.length <= MAX_LABELLED_CELLS;
  return {
    height: 100 + Math.min(340, 56 * up.length),
    marginTop: 58,
    marginLeft: 40 + 7 * Math.min(16, Math.max(...someOf(up).map((value) => value.length))),
    padding: labelled ? 0.04 : 0,
    round: false,
    x: {
      type: "band",
      label: shortKey(columns[chart.x] ?? ""),
      domain: across,
      ticks: someOf(across),
      tickSize: 0,
    },
    y: {
      type: "band",
      label: shortKey(columns[chart.y] ?? ""),
      domain: up,
      reverse: true,
      ticks: someOf(up),
      tickSize: 0,
    },
    color: { ...scale, label: measure },
    marks: [
      Plot.frame({ fill: "#f4f5f7" }),
      Plot.cell(known, { ...at, fill: "mean", shapeRendering: "crispEdges" }),
      labelled
        ? Plot.text(known, {
            ...at,
            text: ({ mean }) => number(Number(mean.toPrecision(3))),
            fill: ({ mean }) => inkOn(mean),
            fontSize: 11,
          })
        : null,
      Plot.cell(
        estimates.filter(({ condition }) => condition === current),
        { ...at, stroke: "#e8590c", strokeWidth: 2.5 },
      ),
      Plot.tip(estimates, Plot.pointer({ ...at, title: describe(chart) })),
    ],
  };
}
