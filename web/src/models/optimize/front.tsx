import * as Plot from "@observablehq/plot";
import { useCallback, useMemo } from "preact/hooks";
import { numberIn, type Row, rowsOf } from "../../api/table";
import type { Table } from "../../api/types";
import type { Scope } from "../../model/scope";
import { ACCENT, ChartCard, type Figure, MARGINS } from "../../ui/chart";
import { Card, Pager, pageStart } from "../../ui/controls";
import { columnsOf } from "../../ui/data-columns";
import { type Column, DataTable } from "../../ui/data-table";
import { counted, extentOf } from "../../ui/format";
import { numbersAcross, numbersUp } from "../../ui/labels";
import { setQuery } from "../../ui/route";
import type { Goal } from "./types";

const HEIGHT = 340;
const ROWS_PER_PAGE = 10;
const LINES_IN_TIP = 10;

interface ChartProps {
  rows: Row[];
  columns: Column<Row>[];
  across: Goal;
  up: Goal;
}

const labelOf = ({ measure, maximize }: Goal): string =>
  `${measure} (${maximize ? "higher" : "lower"} is better)`;

function frontPlot({ rows, columns, across, up }: ChartProps, width: number): Figure | string {
  if (rows.length === 0) return "No candidate has a value yet";
  const x = (row: Row) => numberIn(row, across.measure);
  const y = (row: Row) => numberIn(row, up.measure);
  const room = HEIGHT - MARGINS.marginTop - MARGINS.marginBottom;
  const vertical = numbersUp(extentOf(rows.map(y)), room, { label: labelOf(up) });
  const marginRight = 24;
  const title = (row: Row) =>
    columns
      .slice(0, LINES_IN_TIP)
      .map((column) => `${column.title}: ${String(column.cell(row))}`)
      .join("\n");
  return {
    ...vertical,
    x: numbersAcross(extentOf(rows.map(x)), width - vertical.marginLeft - marginRight, {
      label: labelOf(across),
      nice: true,
    }),
    height: HEIGHT,
    marginRight,
    marks: [
      Plot.dot(rows, { x, y, r: 3.5, fill: ACCENT, fillOpacity: 0.6 }),
      Plot.tip(rows, Plot.pointer({ x, y, title })),
    ],
  };
}

function FrontChart({ rows, columns, across, up }: ChartProps) {
  const draw = useCallback(
    (width: number) => frontPlot({ rows, columns, across, up }, width),
    [rows, columns, across, up],
  );
  const searches = new Set(rows.map((row) => row.replicate)).size;
  const note = `Candidates that no other in their population beats in every measure, from ${counted(searches, "search", "searches")}.`;
  return <ChartCard title={`Front of ${up.measure}`} note={note} draw={draw} />;
}

/** A chart of each further goal against the first, and the candidates behind the dots. */
export function Front(props: { goals: [Goal, ...Goal[]]; table: Table; scope: Scope }) {
  const { goals, table } = props;
  const { query, experiment } = props.scope;
  const [across, ...others] = goals;
  const rows = useMemo(() => rowsOf(table), [table]);
  const columns = useMemo(() => columnsOf(table, experiment.ranges), [table, experiment]);
  const first = pageStart(query.get("front"), ROWS_PER_PAGE, rows.length);
  const pager = (
    <Pager
      first={first}
      size={ROWS_PER_PAGE}
      total={rows.length}
      onChange={(front) => setQuery({ front })}
    />
  );
  return (
    <>
      {others.map((up) => (
        <FrontChart key={up.measure} rows={rows} columns={columns} across={across} up={up} />
      ))}
      <Card title="Candidates on the front" tools={pager}>
        <DataTable
          label="Table of the front"
          columns={columns}
          rows={rows.slice(first, first + ROWS_PER_PAGE)}
        />
      </Card>
    </>
  );
}
