import { useCallback, useMemo } from "preact/hooks";
import { rowsOf } from "../../api/table";
import { ACCENT, ChartCard, INK } from "../../ui/chart";
import { basisOf, type Curve, curvesPlot, pointOf } from "../../ui/curves";
import { extentOf } from "../../ui/format";
import type { SearchCondition } from "./types";

const LINES = [
  { series: "best_value", name: "best so far", colour: ACCENT },
  { series: "mean_value", name: "population", colour: INK, dashed: true },
];
/** Beyond this ratio, a linear axis hides most of a search. */
const WIDE = 100;

function curvesOf({ summary }: SearchCondition): { curves: Curve[]; isLog: boolean } {
  const rows = rowsOf(summary);
  const curves = LINES.map((line) => ({
    ...line,
    points: rows
      .filter((row) => row.series === line.series)
      .map((row) => pointOf(row, "generation", "mean")),
  }));
  const [least, most] = extentOf(curves.flatMap(({ points }) => points.map(({ y }) => y)));
  const isLog = least > 0 && most > WIDE * least;
  if (!isLog) return { curves, isLog };
  const logged = curves.map((curve) => ({
    ...curve,
    points: curve.points.map(({ x, y, n }) => ({ x, n, y: Math.log10(y) })),
  }));
  return { curves: logged, isLog };
}

export function Progress({ condition }: { condition: SearchCondition }) {
  const { measure, maximize } = condition.goals[0];
  const { curves, isLog } = useMemo(() => curvesOf(condition), [condition]);
  const draw = useCallback(
    (width: number) => {
      const y = isLog ? `log₁₀ of ${measure}` : measure;
      return curvesPlot(curves, { x: "Generation", y }, width);
    },
    [curves, isLog, measure],
  );
  const note = `${maximize ? "Higher" : "Lower"} is better. ${basisOf(curves[0]?.points ?? [], "search", "searches")}`;
  return <ChartCard title="Progress" note={note} draw={draw} />;
}
