import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { numberIn, rowsOf } from "../api/table";
import type { Sensitivity as Indices, Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import type { Scope } from "../model/scope";
import { ACCENT, ChartCard, type Figure, INK } from "../ui/chart";
import { counted, extentOf, shortKey, toDigits } from "../ui/format";
import { fit, numbersAcross, widestOf } from "../ui/labels";
import { Loaded, Notice } from "../ui/states";

const SOBOL = { first_order: "first order", total: "total" };
const MORRIS = { mu_star: "μ*", sigma: "σ" };

const isSobol = (table: Table): boolean => table.columns.includes("total");

/** Each key's name stands above its bars, which so have nearly the whole width. */
function sensitivityPlot(table: Table, width: number): Figure | string {
  const rows = rowsOf(table);
  const indices = Object.entries(isSobol(table) ? SOBOL : MORRIS);
  const bars = rows.flatMap((row) =>
    indices.map(([column, index], i) => ({
      factor: shortKey(String(row.factor)),
      index,
      colour: i === 0 ? ACCENT : "#a9bfec",
      value: numberIn(row, column),
      low: numberIn(row, `${column}_ci_low`),
      high: numberIn(row, `${column}_ci_high`),
    })),
  );
  type Bar = (typeof bars)[number];
  const at = { fy: "factor", y: "index" };
  const measure = String(rows[0]?.measure);
  if (!(numberIn(rows[0], "n") > 1)) return "Too few points have finished to estimate sensitivity";
  if (!bars.some(({ value }) => value)) return `${measure} does not vary, so no key has an effect`;
  const text = ({ index, value }: Bar) => `${index} ${toDigits(value, 2)}`;
  const [marginLeft, marginRight] = [16, 12 + widestOf(bars.map(text))];
  const extent = extentOf([0, ...bars.flatMap(({ value, low, high }) => [value, low, high])]);
  const label = isSobol(table) ? `Share of the variance of ${measure}` : `Effect on ${measure}`;
  return {
    height: 46 + 66 * rows.length,
    marginTop: 4,
    marginLeft,
    marginRight,
    x: { ...numbersAcross(extent, width - marginLeft - marginRight, { label }), grid: true },
    y: { axis: null, domain: indices.map(([, index]) => index), insetTop: 24 },
    fy: { label: null, padding: 0.06 },
    marks: [
      Plot.axisFy({
        anchor: "left",
        frameAnchor: "top-left",
        textAnchor: "start",
        lineAnchor: "top",
        tickPadding: 0,
        tickSize: 0,
        dy: 6,
        fill: INK,
        tickFormat: (factor: string) => fit(factor, width - marginLeft),
      }),
      // The insets leave a hairline of an index that is 0.
      Plot.barX(bars, { ...at, x: "value", fill: "colour", sort: { fy: "-x" }, insetRight: -1 }),
      Plot.ruleY(
        bars.filter(({ low, high }) => low < high),
        { ...at, x1: "low", x2: "high", stroke: INK },
      ),
      Plot.text(bars, {
        ...at,
        x: ({ value, high }: Bar) => Math.max(0, value || 0, high || 0),
        text,
        textAnchor: "start",
        dx: 8,
      }),
      Plot.ruleX([0], { insetTop: 24 }),
    ],
  };
}

function SensitivityCard({ table }: { table: Indices }) {
  const draw = useCallback((width: number) => sensitivityPlot(table, width), [table]);
  const groups = numberIn(rowsOf(table)[0], "n") || 0;
  const method = isSobol(table)
    ? `Sobol indices from ${counted(groups, "base sample")}: what a key explains alone, and in total with others.`
    : `Morris screening along ${counted(groups, "trajectory", "trajectories")}: a key's mean absolute effect (μ*), and how much that varies (σ).`;
  return (
    <ChartCard
      title="Sensitivity"
      note={`${method} Lines are 95% bootstrap intervals.`}
      draw={draw}
    >
      {table.note && <Notice kind="warning">{table.note}</Notice>}
    </ChartCard>
  );
}

export function Sensitivity({ scope }: { scope: Scope }) {
  const answer = useAnswer<Indices>(`${scope.path}/sensitivity`, scope.refresh);
  return (
    <Loaded answer={answer} what="the sensitivity indices">
      {(table) => <SensitivityCard table={table} />}
    </Loaded>
  );
}
