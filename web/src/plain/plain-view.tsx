// A condition of a model that has no folder in models/: its summary's curves and its runs.
import { useCallback, useMemo } from "preact/hooks";
import { type Row, rowsOf } from "../api/table";
import type { RunsPage, Table } from "../api/types";
import type { ViewProps } from "../model/model";
import { RunsCard } from "../model/runs";
import { ACCENT, ChartCard } from "../ui/chart";
import { Pager, pageStart } from "../ui/controls";
import { curvesPlot, pointOf } from "../ui/curves";
import { numberColumn, statusColumn } from "../ui/data-columns";
import { type Column, DataTable } from "../ui/data-table";
import { counted, sentence } from "../ui/format";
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

/** Series may be in any units, so each has a chart to itself. */
function SeriesChart({ series, runs }: { series: Series; runs: number }) {
  const draw = useCallback(
    (width: number) => {
      const points = series.rows.map((row) => pointOf(row, series.step, "mean"));
      const axes = { x: sentence(series.step), y: series.name, height: 260 };
      return curvesPlot([{ name: "mean", colour: ACCENT, points }], axes, width);
    },
    [series],
  );
  const note = runs > 1 ? `Mean of ${counted(runs, "run")}, with its 95% interval.` : "Of one run.";
  return <ChartCard title={series.name} note={note} draw={draw} />;
}

export function RunTable({ page }: { page: RunsPage }) {
  const columns = page.columns.flatMap((name, i): Column<Row>[] => {
    if (name === "status") return [statusColumn];
    if (name === "failure") return [];
    if (hasText(page, i)) return [{ title: name, cell: (row) => row[name] ?? "–" }];
    return [numberColumn(name === "replicate" ? "Replicate" : name, name)];
  });
  return <DataTable label="Table of runs" columns={columns} rows={rowsOf(page)} />;
}

export function PlainView({ scope, condition }: ViewProps) {
  const { summary, runs, replicates } = condition;
  const series = useMemo(() => (summary ? seriesOf(summary) : []), [summary]);
  const first = pageStart(scope.query.get("charts"), CHARTS_PER_PAGE, series.length);
  return (
    <>
      {series.length > 0 && (
        <div class="columns">
          {series.slice(first, first + CHARTS_PER_PAGE).map((one) => (
            <SeriesChart key={one.name} series={one} runs={runs.done + runs.partial} />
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
        {(page) => <RunTable page={page} />}
      </RunsCard>
    </>
  );
}
