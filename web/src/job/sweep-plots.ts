// A measure's estimates along one or two axes. A click picks a condition's number.
import * as Plot from "@observablehq/plot";
import { ACCENT, type Figure, INK, MARGINS, type Trouble, troubleMarks } from "../ui/chart";
import { extentOf } from "../ui/format";
import { heatMap, rowLabels } from "../ui/heat-map";
import { numbersAcross, numbersUp, thinned, widestOf } from "../ui/labels";
import { type Axis, isDistinct } from "./sweep-axes";

export interface Estimate {
  condition: number;
  value: number;
  low: number;
  high: number;
  tip: string;
  isCurrent: boolean;
  /** Whether there is more to see of this condition. */
  opens: boolean;
  trouble?: Trouble;
  /** Its values of the keys that change what a measure means. */
  kind: string;
}

const MAX_WHISKERS = 60;
const MAX_LARGE_DOTS = 300;
const REACH_PIXELS = 40;
const HEIGHT = 340;
const MARGIN_RIGHT = 28;

const placeOn = (axis: Axis, { condition }: Estimate): number => axis.places[condition] ?? 0;
const pickOf = (estimate?: Estimate) => (estimate?.opens ? estimate.condition : undefined);
const heightsOf = (estimates: Estimate[]) =>
  extentOf(estimates.flatMap(({ value, low, high }) => [value, low, high]));
const hasWhisker = ({ low, high }: Estimate): boolean => low < high;

/** Along a numeric key: a line if there is one condition at each value, and otherwise dots. */
function numberPlot(estimates: Estimate[], axis: Axis, measure: string, width: number) {
  const x = (estimate: Estimate) => axis.numbers?.[placeOn(axis, estimate)] ?? NaN;
  const isLine = isDistinct(axis) && estimates.length > 1;
  const hasIntervals = isLine || estimates.length <= MAX_WHISKERS;
  const sorted = [...estimates].sort((a, b) => x(a) - x(b));
  const marginTop = MARGINS.marginTop + (estimates.some(({ trouble }) => trouble) ? 12 : 0);
  const room = HEIGHT - marginTop - MARGINS.marginBottom;
  const up = numbersUp(
    hasIntervals ? heightsOf(estimates) : extentOf(estimates.map(({ value }) => value)),
    room,
    { label: measure },
  );
  const across = numbersAcross(extentOf(sorted.map(x)), width - up.marginLeft - MARGIN_RIGHT - 24, {
    label: axis.title,
    whole: axis.numbers?.every(Number.isInteger),
  });
  const at = { x, y: "value" };
  const figure: Figure<number> = {
    ...up,
    marginTop,
    x: { ...across, inset: 12 },
    height: HEIGHT,
    marginRight: MARGIN_RIGHT,
    marks: [
      isLine
        ? [
            Plot.areaY(sorted, { x, y1: "low", y2: "high", fill: ACCENT, fillOpacity: 0.15 }),
            Plot.lineY(sorted, { ...at, stroke: ACCENT, strokeWidth: 2 }),
          ]
        : Plot.ruleX(hasIntervals ? sorted.filter(hasWhisker) : [], {
            x,
            y1: "low",
            y2: "high",
            stroke: ACCENT,
          }),
      Plot.dot(sorted, { ...at, fill: ACCENT, r: sorted.length <= MAX_LARGE_DOTS ? 3.5 : 1.5 }),
      Plot.dot(
        sorted.filter(({ isCurrent }) => isCurrent),
        { ...at, stroke: INK, r: 7 },
      ),
      troubleMarks(sorted, { x, frameAnchor: "top", dy: -8 }),
      Plot.tip(sorted, Plot.pointer({ ...at, title: "tip", maxRadius: REACH_PIXELS })),
    ],
    pickAt: ([left, top], plot) => {
      const [toLeft, toTop] = [plot.scale("x"), plot.scale("y")];
      let [nearest, reach]: [Estimate | undefined, number] = [undefined, REACH_PIXELS];
      for (const one of sorted) {
        const height = Number.isFinite(one.value) ? toTop?.apply(one.value) : marginTop - 8;
        const distance = Math.hypot(toLeft?.apply(x(one)) - left, height - top);
        if (distance < reach) [nearest, reach] = [one, distance];
      }
      return pickOf(nearest);
    },
  };
  return figure;
}

/** Along names or choices: a row for each, so that long ones can be read. */
function rowPlot(estimates: Estimate[], axis: Axis, measure: string, width: number) {
  const { texts, need, height } = rowLabels(axis.labels, width, 30);
  const y = (estimate: Estimate) => placeOn(axis, estimate);
  const places = texts.map((_, i) => i);
  const marginLeft = 14 + widestOf(texts);
  const isKey = axis.title !== "condition";
  const marginTop = isKey ? MARGINS.marginTop : 8;
  const room = width - marginLeft - MARGIN_RIGHT - 16;
  const across = numbersAcross(heightsOf(estimates), room, { label: measure, nice: true });
  const at = { x: "value", y };
  const figure: Figure<number> = {
    height: marginTop + height + MARGINS.marginBottom,
    marginTop,
    marginLeft,
    marginRight: MARGIN_RIGHT,
    x: { ...across, grid: true, inset: 8 },
    y: {
      type: "band",
      padding: 0,
      round: false,
      label: isKey ? axis.title : null,
      labelAnchor: "top",
      domain: places,
      ticks: thinned(places, need, height),
      tickFormat: (i: number) => texts[i],
      tickSize: 0,
      grid: true,
    },
    marks: [
      Plot.ruleY(estimates.filter(hasWhisker), { y, x1: "low", x2: "high", stroke: ACCENT }),
      Plot.dot(estimates, { ...at, fill: ACCENT, r: 3.5 }),
      Plot.dot(
        estimates.filter(({ isCurrent }) => isCurrent),
        { ...at, stroke: INK, r: 7 },
      ),
      troubleMarks(estimates, { y, frameAnchor: "right", dx: 14 }),
      Plot.tip(estimates, Plot.pointerY({ ...at, title: "tip" })),
    ],
    pickAt: ([left, top], plot) => {
      const row = Math.floor(((top - marginTop) / height) * places.length);
      const distance = (one: Estimate) => Math.abs(plot.scale("x")?.apply(one.value) - left) || 0;
      const inRow = estimates.filter((one) => y(one) === row);
      return pickOf(inRow.sort((a, b) => distance(a) - distance(b))[0]);
    },
  };
  return figure;
}

export function sweepPlot(
  estimates: Estimate[],
  { across, up, measure, kinds }: { across: Axis; up?: Axis; measure: string; kinds: string },
  width: number,
): Figure<number> {
  if (!up) return (across.numbers ? numberPlot : rowPlot)(estimates, across, measure, width);
  const cells = estimates.map((estimate) => ({
    ...estimate,
    x: placeOn(across, estimate),
    y: placeOn(up, estimate),
    pick: pickOf(estimate),
  }));
  const heatAxis = (axis: Axis) => ({ ...axis, isScale: !!axis.numbers });
  return heatMap(cells, { across: heatAxis(across), up: heatAxis(up), measure, kinds }, width);
}
