// A condition's course, beside the observations of the experiment's target.
import { useCallback, useMemo } from "preact/hooks";
import { rowsOf } from "../api/table";
import type { Condition, Target } from "../api/types";
import type { Model, ViewProps } from "../model/model";
import { seriesOf } from "../plain/plain-view";
import { ACCENT, ChartCard, INK } from "../ui/chart";
import { Pager, pageStart } from "../ui/controls";
import { basisOf, type CurvePoint, curvesPlot, pointOf } from "../ui/curves";
import { sentence } from "../ui/format";
import { widthOf } from "../ui/labels";
import { setQuery } from "../ui/route";
import { Notice, Prose } from "../ui/states";

const CHARTS_PER_PAGE = 4;
const MILLISECONDS_IN_DAY = 86_400_000;

/** A target's name may have a unit after it, and dots for underscores. */
const bareName = (name: string): string => name.replace(/_*[([].*/, "").replaceAll(".", "_");

/** The mean of a sum is the sum of the means, but its interval does not follow from theirs. */
function summed([first = [], ...others]: CurvePoint[][]): CurvePoint[] {
  const lookups = others.map((points) => new Map(points.map(({ x, y }) => [x, y])));
  // Long series are thinned each in its own way, so only some steps are in them all.
  return first
    .map(({ x, y, n }) => ({ x, n, y: lookups.reduce((sum, at) => sum + (at.get(x) ?? NaN), y) }))
    .filter(({ y }) => Number.isFinite(y));
}

function courseOf(condition: Condition, name: string, sum?: string): CurvePoint[] {
  if (condition.fit) {
    const own = condition.fit[name];
    return own ? rowsOf(own).map((row) => pointOf(row, "time", "mean")) : [];
  }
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

function FitChart(props: { name: string; condition: Condition; target: Target; model?: Model }) {
  const { name, condition, target, model } = props;
  const course = useMemo(
    () => courseOf(condition, name, model?.sumOfSeries),
    [condition, name, model],
  );
  const draw = useCallback(
    (width: number) => {
      const { place, style } = timeAxisOf(target);
      const modelled = course.map((point) => ({ ...point, x: place(point.x) }));
      const observed = target.steps
        .map((time, i) => ({ x: place(time), y: target.series[name]?.[i] ?? NaN }))
        .filter(({ y }) => Number.isFinite(y));
      const curves = [
        { name: "model", colour: ACCENT, points: modelled },
        { name: "observed", colour: INK, dotted: true, points: observed },
      ];
      const x = sentence(
        target.heading ?? (condition.fit ? "time" : (condition.summary.columns[0] ?? "")),
      );
      const figure = curvesPlot(curves, { x, xStyle: style, y: name, height: 260 }, width);
      if (typeof figure === "string") return figure;
      // A date may stand at the very start of the axis.
      const overhang = widthOf(style.format(place(0))) / 2 + 2;
      return { ...figure, marginLeft: Math.max(figure.marginLeft ?? 0, overhang) };
    },
    [name, course, condition, target],
  );
  const note = `The dots are the data, and the line is the model. ${model?.fitNote?.(condition) ?? basisOf(course)}`;
  return <ChartCard title={`Fit of ${name}`} note={note} draw={draw} />;
}

export function Fit({ scope, condition, model }: ViewProps & { model?: Model }) {
  const { target } = scope.experiment;
  const hasCourse = Object.keys(condition.fit ?? condition.summary.rows).length > 0;
  if (!target) return null;
  if (!hasCourse) {
    const reason = model?.whyNoFit?.(condition, target);
    if (!reason) return null;
    return (
      <Notice>
        <Prose text={`The fit is not drawn, since ${reason}.`} />
      </Notice>
    );
  }
  const names = Object.keys(target.series);
  const first = pageStart(scope.query.get("fits"), CHARTS_PER_PAGE, names.length);
  return (
    <>
      <div class="columns">
        {names.slice(first, first + CHARTS_PER_PAGE).map((name) => (
          <FitChart key={name} name={name} condition={condition} target={target} model={model} />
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
