// A condition's mean course, beside the observations of the experiment's target.
import { useCallback } from "preact/hooks";
import { rowsOf } from "../api/table";
import type { Condition, Target } from "../api/types";
import type { ViewProps } from "../model/model";
import { seriesOf } from "../plain/plain-view";
import { ACCENT, ChartCard, INK } from "../ui/chart";
import { Pager, pageStart } from "../ui/controls";
import { type CurvePoint, curvesPlot, pointOf } from "../ui/curves";
import { counted, sentence } from "../ui/format";
import { widthOf } from "../ui/labels";
import { setQuery } from "../ui/route";

const CHARTS_PER_PAGE = 4;
const MILLISECONDS_IN_DAY = 86_400_000;

/** A target's name may have a unit after it, and dots for underscores. */
const bareName = (name: string): string => name.replace(/_*[([].*/, "").replaceAll(".", "_");

/** The mean of a sum is the sum of the means, but its interval does not follow from theirs. */
function summed(courses: CurvePoint[][]): CurvePoint[] {
  const sums = new Map<number, number>();
  for (const { x, y } of courses.flat()) sums.set(x, (sums.get(x) ?? 0) + y);
  return [...sums].map(([x, y]) => ({ x, y }));
}

function courseOf(condition: Condition, name: string, sum?: string): CurvePoint[] {
  const own = condition.fit?.[name];
  if (own) return rowsOf(own).map((row) => pointOf(row, "time", "mean"));
  const isSum = bareName(name) === sum;
  const courses = seriesOf(condition.summary)
    .filter((series) => isSum || series.name === bareName(name))
    .map(({ rows, step }) => rows.map((row) => pointOf(row, step, "mean")));
  return isSum ? summed(courses) : (courses[0] ?? []);
}

/** Shows times as the data has them. `place` takes one of the model's. */
function timeAxisOf({ steps, start, has_dates }: Target) {
  const whole = steps.every(Number.isInteger);
  if (!has_dates) {
    const format = (time: number) => String(Number(time.toPrecision(12)));
    return { place: (time: number) => start + time, style: { whole, format } };
  }
  const isLong = whole || (steps.at(-1) ?? 0) > 5;
  const format = (days: number) =>
    // It is null beyond the years that a date can have.
    ((new Date(Math.round(days * MILLISECONDS_IN_DAY)).toJSON() as string | null) ?? "")
      .slice(0, isLong && Number.isInteger(days) ? 10 : 16)
      .replace("T", " ");
  const place = (days: number) => start / MILLISECONDS_IN_DAY + days;
  return { place, style: { whole: isLong, format } };
}

function FitChart(props: {
  name: string;
  sum?: string;
  condition: Condition;
  target: Target;
  note: string;
}) {
  const { name, sum, condition, target, note } = props;
  const draw = useCallback(
    (width: number) => {
      const { place, style } = timeAxisOf(target);
      const model = courseOf(condition, name, sum).map((point) => ({
        ...point,
        x: place(point.x),
      }));
      const observed = target.steps
        .map((time, i) => ({ x: place(time), y: target.series[name]?.[i] ?? NaN }))
        .filter(({ y }) => Number.isFinite(y));
      const curves = [
        { name: "model", colour: ACCENT, points: model },
        { name: "observed", colour: INK, dotted: true, points: observed },
      ];
      const x = sentence(target.heading ?? condition.summary.columns[0] ?? "step");
      const figure = curvesPlot(curves, { x, xStyle: style, y: name, height: 260 }, width);
      if (typeof figure === "string") return figure;
      // A date may stand at the very start of the axis.
      const overhang = widthOf(style.format(place(0))) / 2 + 2;
      return { ...figure, marginLeft: Math.max(figure.marginLeft ?? 0, overhang) };
    },
    [name, sum, condition, target],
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
            sum={sum}
            condition={condition}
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
