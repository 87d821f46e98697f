import * as Plot from "@observablehq/plot";
import { type Figure, INK, MARGINS, type Trouble, troubleMarks } from "./chart";
import { digitsFor, extentOf, toDigits } from "./format";
import { fit, LINE, thinned, widestOf, widthOf, wrap } from "./labels";

export interface HeatCell<T> {
  /** Indices into the axes' labels. */
  x: number;
  y: number;
  /** NaN leaves the cell blank. */
  value: number;
  tip: string;
  /** What a click on it chooses, if anything. */
  pick?: T;
  isCurrent: boolean;
  trouble?: Trouble;
  /** Values that differ in this cannot be compared, so each kind has the whole scale of colours. */
  kind?: string;
}

export interface HeatAxis {
  title: string;
  labels: string[];
  /** Whether the labels are numbers, so that those left out can be told from their neighbours. */
  isScale: boolean;
}

const MARGIN_RIGHT = 12;
const MAX_LINES = 3;
const MAX_UPRIGHT_LABEL = 130;
const MAX_NAMED_ROWS_HEIGHT = 1200;
const MAX_LABELLED_CELLS = 400;

const indices = (items: unknown[]): number[] => items.map((_, i) => i);

/** Names in a column at the left of a chart: a row for each, or for as many as have room. */
export function rowLabels(labels: string[], width: number, usualRow: number) {
  const texts = labels.map((label) => wrap(label, Math.min(260, 0.38 * width), MAX_LINES));
  const lines = texts.reduce((most, text) => Math.max(most, text.length), 1);
  const need = LINE * lines + 2;
  const height = Math.min(MAX_NAMED_ROWS_HEIGHT, Math.max(need, usualRow) * labels.length);
  return { texts: texts.map((text) => text.join("\n")), need, height };
}

/** Labels below columns: level if they fit, and otherwise upright. */
function columnLabels({ labels, isScale }: HeatAxis, room: number) {
  const all = indices(labels);
  if (isScale) {
    return { texts: labels, ticks: thinned(all, widestOf(labels) + 10, room), depth: LINE };
  }
  const column = room / labels.length - 6;
  const wrapped = labels.map((label) => wrap(label, column, MAX_LINES));
  if (wrapped.every((lines) => !lines.join().includes("…"))) {
    const depth = LINE * Math.max(...wrapped.map((lines) => lines.length));
    return { texts: wrapped.map((lines) => lines.join("\n")), ticks: all, depth };
  }
  const texts = labels.map((label) => fit(label, MAX_UPRIGHT_LABEL));
  return { texts, ticks: thinned(all, LINE, room), depth: widestOf(texts), tickRotate: -90 };
}

/** Gives how far a cell's value lies from the least of its kind to the most. */
function shadesOf(cells: HeatCell<unknown>[]) {
  const values = new Map(cells.map(({ kind }) => [kind, [] as number[]]));
  for (const { kind, value } of cells) values.get(kind)?.push(value);
  const extents = new Map([...values].map(([kind, some]) => [kind, extentOf(some)]));
  return ({ kind, value }: HeatCell<unknown>): number => {
    const [least, most] = extents.get(kind) ?? [0, 0];
    return least < most ? (value - least) / (most - least) : extents.size > 1 ? 0.5 : 0;
  };
}

/** Dark for low values and light for high ones, so that it reads without colour too. */
export function heatMap<T>(
  cells: HeatCell<T>[],
  {
    across,
    up,
    measure,
    kinds,
  }: { across: HeatAxis; up: HeatAxis; measure: string; kinds?: string },
  width: number,
): Figure<T> {
  const rows = rowLabels(up.labels, width, Math.min(56, 340 / up.labels.length));
  const height = up.isScale ? Math.min(340, rows.height) : rows.height;
  const marginLeft = Math.max(32, 12 + widestOf(rows.texts));
  const room = width - marginLeft - MARGIN_RIGHT;
  const columns = columnLabels(across, room);
  const [cellWidth, cellHeight] = [room / across.labels.length, height / up.labels.length];
  // Numbers rise, and names read downwards.
  const rowOrder = up.isScale ? indices(up.labels).reverse() : indices(up.labels);

  const known = cells.filter(({ value }) => Number.isFinite(value));
  const [least, most] = extentOf(known.map(({ value }) => value));
  const span = most - least || 1;
  const shadeOf = shadesOf(known);
  const isMixed = known.some(({ kind }) => kind !== known[0]?.kind);
  const wanted = Math.min(8, Math.max(3, digitsFor(most || least, span)));
  const digits = [wanted, wanted - 1].find(
    (count) =>
      known.length <= MAX_LABELLED_CELLS &&
      cellHeight >= LINE &&
      known.every(({ value }) => widthOf(toDigits(value, count)) <= cellWidth - 2),
  );
  const at = { x: "x", y: "y" };
  const inset = Math.min(cellWidth, cellHeight) > 12 ? 0.5 : 0;
  const sign = Math.max(1.5, Math.min(4.5, cellWidth / 5, cellHeight / 5));
  const corner = { ...at, r: sign, dx: cellWidth / 2 - sign - 3, dy: sign + 3 - cellHeight / 2 };
  const marginBottom = columns.depth + 28;
  return {
    height: MARGINS.marginTop + height + marginBottom,
    marginLeft,
    marginRight: MARGIN_RIGHT,
    marginBottom,
    padding: 0,
    round: false,
    x: {
      type: "band",
      label: across.title,
      domain: indices(across.labels),
      // A wide label at the very end would be cut off.
      ticks: columns.ticks.filter(
        (i) =>
          !across.isScale ||
          widthOf(across.labels[i] ?? "") / 2 < room + MARGIN_RIGHT - (i + 0.5) * cellWidth,
      ),
      tickFormat: (i: number) => columns.texts[i],
      tickRotate: columns.tickRotate,
      tickSize: 0,
    },
    y: {
      type: "band",
      label: up.title,
      labelAnchor: "top",
      domain: rowOrder,
      ticks: thinned(indices(up.labels), rows.need, height),
      tickFormat: (i: number) => rows.texts[i],
      tickSize: 0,
    },
    color: {
      type: "linear",
      scheme: "viridis",
      domain: [least, least + span],
      label: isMixed ? `${measure}, within each ${kinds}` : measure,
    },
    keyEnds: isMixed ? ["least", "most"] : undefined,
    marks: [
      Plot.frame({ fill: "#f4f5f7" }),
      Plot.cell(known, {
        ...at,
        fill: (cell) => least + span * shadeOf(cell),
        inset,
        shapeRendering: "crispEdges",
      }),
      Plot.text(digits ? known : [], {
        ...at,
        text: ({ value }: HeatCell<T>) => toDigits(value, digits ?? 0),
        fill: (cell: HeatCell<T>) => (shadeOf(cell) > 0.6 ? INK : "white"),
        fontSize: 11,
      }),
      Plot.cell(
        cells.filter(({ isCurrent }) => isCurrent),
        { ...at, stroke: "#e8590c", strokeWidth: 2.5 },
      ),
      troubleMarks(
        cells.filter(({ value }) => !Number.isFinite(value)),
        { ...at, r: sign },
      ),
      Plot.dot(
        known.filter(({ trouble }) => trouble),
        { ...corner, fill: "white", r: sign + 1 },
      ),
      troubleMarks(known, corner),
      Plot.tip(
        cells,
        Plot.pointer({ ...at, title: "tip", maxRadius: Math.hypot(cellWidth, cellHeight) / 2 }),
      ),
    ],
    pickAt: ([left, top]) => {
      const x = Math.floor((left - marginLeft) / cellWidth);
      const y = rowOrder[Math.floor((top - MARGINS.marginTop) / cellHeight)];
      return cells.find((cell) => cell.x === x && cell.y === y)?.pick;
    },
  };
}
