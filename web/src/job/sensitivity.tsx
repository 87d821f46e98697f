import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { numberIn, rowsOf } from "../api/table";
import type { Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { ACCENT, ChartCard, INK } from "../ui/chart";
import { Card } from "../ui/controls";
import { counted, number, shortKey } from "../ui/format";
import { Empty, Loaded } from "../ui/states";
import type { Scope } from "./scope";

const SOBOL = { first_order: "first order", total: "total" };
const MORRIS = { mu_star: "μ*", sigma: "σ" };

const isSobol = (table: Table): boolean => table.columns.includes("total");

function sensitivityPlot(table: Table): Plot.PlotOptions {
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
  return {
    height: 60 + 52 * rows.length,
    marginTop: 8,
    marginLeft: 24 + 7 * Math.max(...bars.map(({ factor }) => factor.length)),
    marginRight: 130,
    x: {
      label: isSobol(table) ? `Share of the variance of ${measure}` : `Effect on ${measure}`,
      labelAnchor: "center",
      labelArrow: "none",
      grid: true,
    },
    y: { axis: null, domain: indices.map(([, index]) => index) },
    fy: { label: null, axis: "left", padding: 0.25 },
    marks: [
      Plot.barX(bars, { ...at, x: "value", fill: "colour", sort: { fy: "-x" } }),
      Plot.ruleY(bars, { ...at, x1: "low", x2: "high", stroke: INK }),
      Plot.text(bars, {
        ...at,
        x: ({ value, high }: Bar) => Math.max(0, value, high || 0),
        text: ({ index, value }: Bar) => `${index} ${number(Number(value.toPrecision(2)))}`,
        textAnchor: "start",
        dx: 8,
      }),
      Plot.ruleX([0]),
    ],
  };
}

function SensitivityCard({ table }: { table: Table }) {
  const draw = useCallback(() => sensitivityPlot(table), [table]);
  const groups = numberIn(rowsOf(table)[0], "n");
  if (!(groups > 1)) {
    return (
      <Card title="Sensitivity">
        <Empty title="Too few points have finished to estimate sensitivity" />
      </Card>
    );
  }
  const method = isSobol(table)
    ? `Sobol indices from ${counted(groups, "base sample")}: what a key explains alone, and in total with others.`
    : `Morris screening along ${number(groups)} trajectories: a key's mean absolute effect (μ*), and how much that varies (σ).`;
  return (
    <ChartCard
      title="Sensitivity"
      note={`${method} Lines are 95% bootstrap intervals.`}
      draw={draw}
    />
  );
}

export function Sensitivity({ scope }: { scope: Scope }) {
  const answer = useAnswer<Table>(`${scope.path}/sensitivity`, scope.refresh);
  return (
    <Loaded answer={answer} what="the sensitivity indices">
      {(table) => <SensitivityCard table={table} />}
    </Loaded>
  );
}
