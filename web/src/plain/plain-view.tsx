// A condition of a model that has no folder in models/: its summary's curves and its runs.
import { useCallback, useMemo } from "preact/hooks";
import { numberIn, type Row, rowsOf } from "../api/table";
import type { RunsPage, Table } from "../api/types";
import type { ViewProps } from "../model/model";
import { RunsCard } from "../model/runs";
import type { Scope } from "../model/scope";
import { between } from "../ui/canvas";
import { ACCENT, ChartCard } from "../ui/chart";
import { Pager, pageStart } from "../ui/controls";
import { basisOf, type CurvePoint, curvesPlot, pointOf } from "../ui/curves";
import { columnsOf } from "../ui/data-columns";
import { DataTable } from "../ui/data-table";
import { sentence } from "../ui/format";
import { setQuery } from "../ui/route";

const CHARTS_PER_PAGE = 8;

interface Series {
  name: string;
  /** The column that counts its steps. */
  step: string;
  rows: Row[];
}

const hasText = ({ rows }: Table, column: number): boolean =>
  rows.some((row) => typeof row?.[column] === "string");

/** A summary's first column counts steps, and its columns of text tell series apart. */
export function seriesOf(summary: Table): Series[] {
  const names = summary.columns.filter((_, i) => hasText(summary, i));
  const found = new Map<string, Series>();
  for (const row of rowsOf(summary)) {
    const name = names.map((column) => row[column]).join(", ") || "Mean";
    if (!found.has(name)) found.set(name, { name, step: summary.columns[0] ?? "", rows: [] });
    found.get(name)?.rows.push(row);
  }
  return [...found.values()];
}

/** Both are in order of step. A long series is thinned, so a step may lie between two `ticks`. */
function inTime(points: CurvePoint[], ticks: CurvePoint[]): CurvePoint[] {
  let next = 0;
  return points.map((point) => {
    while ((ticks[next]?.x ?? Infinity) < point.x) next++;
    const [from, to] = [ticks[next - 1], ticks[next]];
    if (!from || !to) return { ...point, x: to?.y ?? NaN };
    return { ...point, x: between(from.y, to.y, (point.x - from.x) / (to.x - from.x)) };
  });
}

const meansOf = ({ rows, step }: Series): CurvePoint[] =>
  rows.map((row) => pointOf(row, step, "mean"));

/** Series may be in any units, so each has a chart to itself. `clock` gives each step's time. */
function SeriesChart({ series, clock }: { series: Series; clock?: Series }) {
  const points = useMemo(
    () => (clock ? inTime(meansOf(series), meansOf(clock)) : meansOf(series)),
    [series, clock],
  );
  const draw = useCallback(
    (width: number) => {
      const x = sentence(clock?.name ?? series.step);
      const axes = { x, xStyle: { whole: !clock }, y: series.name, height: 260 };
      return curvesPlot([{ name: "mean", colour: ACCENT, points }], axes, width);
    },
    [series, clock, points],
  );
  return <ChartCard title={series.name} note={basisOf(points)} draw={draw} />;
}

/** A time may repeat, as at a jump. */
function increases({ rows }: Series): boolean {
  const meanAt = (index: number) => numberIn(rows.at(index), "mean");
  return meanAt(0) < meanAt(-1) && rows.every((_, i) => i === 0 || meanAt(i - 1) <= meanAt(i));
}

/** A program's own times, if they increase, all runs agree on them and no series outlasts them. */
function clockOf(all: Series[], heading = "time"): Series | undefined {
  const clock = all.find(({ name }) =>
    [heading.toLowerCase(), "time"].includes(name.toLowerCase()),
  );
  if (!clock || all.length === 1 || !increases(clock) || clock.rows.some(({ sd }) => sd))
    return undefined;
  const endOf = ({ rows, step }: Series) => numberIn(rows.at(-1), step);
  return all.every((series) => endOf(series) <= endOf(clock)) ? clock : undefined;
}

export function RunTable({ page, scope }: { page: RunsPage; scope: Scope }) {
  const columns = columnsOf(page, scope.experiment.ranges);
  return <DataTable label="Table of runs" columns={columns} rows={rowsOf(page)} />;
}

export function PlainView({ scope, condition }: ViewProps) {
  const { summary, replicates } = condition;
  const heading = scope.experiment.target?.heading;
  const { series, clock } = useMemo(() => {
    const all = seriesOf(summary);
    const found = clockOf(all, heading);
    return { series: all.filter((one) => one !== found), clock: found };
  }, [summary, heading]);
  const first = pageStart(scope.query.get("charts"), CHARTS_PER_PAGE, series.length);
  return (
    <>
      {series.length > 0 && (
        <div class="columns">
          {series.slice(first, first + CHARTS_PER_PAGE).map((one) => (
            <SeriesChart key={one.name} series={one} clock={clock} />
          ))}
        </div>
      )}
      <Pager
        first={first}
        size={CHARTS_PER_PAGE}
        total={series.length}
        onChange={(charts) => setQuery({ charts })}
      />
      <RunsCard title="Runs" scope={scope} replicates={replicates}>
        {(page) => <RunTable page={page} scope={scope} />}
      </RunsCard>
    </>
  );
}
