// A condition's mean course, beside the observations of the experiment's target.
import { useCallback } from "preact/hooks";
import type { Table, Target } from "../api/types";
import type { ViewProps } from "../model/model";
import { seriesOf } from "../plain/plain-view";
import { ACCENT, ChartCard, INK } from "../ui/chart";
import { Pager, pageStart } from "../ui/controls";
import { type CurvePoint, curvesPlot, pointOf } from "../ui/curves";
import { counted, sentence } from "../ui/format";
import { setQuery } from "../ui/route";

const CHARTS_PER_PAGE = 4;

/** As a target's names are. */
const plainName = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[ -]/g, "_");

/** The mean of a sum is the sum of the means, but its interval does not follow from theirs. */
function summed(courses: CurvePoint[][]): CurvePoint[] {
  const sums = new Map<number, number>();
  for (const { x, y } of courses.flat()) sums.set(x, (sums.get(x) ?? 0) + y);
  return [...sums].map(([x, y]) => ({ x, y }));
}

function courseOf(summary: Table, name: string, isSum: boolean): CurvePoint[] {
  const courses = seriesOf(summary)
    .filter((series) => isSum || plainName(series.name) === name)
    .map(({ rows, step }) => rows.map((row) => pointOf(row, step, "mean")));
  return isSum ? summed(courses) : (courses[0] ?? []);
}

function FitChart(props: {
  name: string;
  isSum: boolean;
  summary: Table;
  target: Target;
  note: string;
}) {
  const { name, isSum, summary, target, note } = props;
  const draw = useCallback(
    (width: number) => {
      const observed = target.steps
        .map((x, i) => ({ x, y: target.series[name]?.[i] ?? NaN }))
        .filter(({ y }) => Number.isFinite(y));
      const curves = [
        { name: "model", colour: ACCENT, points: courseOf(summary, name, isSum) },
        { name: "observed", colour: INK, dotted: true, points: observed },
      ];
      const axes = { x: sentence(summary.columns[0] ?? "step"), y: name, height: 260 };
      return curvesPlot(curves, axes, width);
    },
    [name, isSum, summary, target],
  );
  return <ChartCard title={`Fit of ${name}`} note={note} draw={draw} />;
}

export function Fit(props: ViewProps & { target: Target; sum?: string }) {
  const { scope, condition, target, sum } = props;
  const { summary, runs } = condition;
  if (!summary?.rows.length) return null;
  const names = Object.keys(target.series);
  const first = pageStart(scope.query.get("fits"), CHARTS_PER_PAGE, names.length);
  const shown = runs.done + runs.partial;
  const line = shown > 1 ? `the mean of ${counted(shown, "run")}` : "one run";
  return (
    <>
      <div class="columns">
        {names.slice(first, first + CHARTS_PER_PAGE).map((name) => (
          <FitChart
            key={name}
            name={name}
            isSum={name === sum}
            summary={summary}
            target={target}
            note={`The dots are the target, and the line is ${line}.`}
          />
        ))}
      </div>
      <Pager
        first={first}
        size={CHARTS_PER_PAGE}
        total={names.length}
        onChange={(fits) => setQuery({ fits })}
      />
    </>
  );
}
