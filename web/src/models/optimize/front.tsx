import * as Plot from "@observablehq/plot";
import { useCallback, useMemo } from "preact/hooks";
import { numberIn, type Row, rowsOf } from "../../api/table";
import type { Table } from "../../api/types";
import { ACCENT, ChartCard, type Figure, MARGINS } from "../../ui/chart";
import { Card, Pager, pageStart } from "../../ui/controls";
import { numberColumn } from "../../ui/data-columns";
import { DataTable } from "../../ui/data-table";
import { number } from "../../ui/format";
import { extentOf, numbersAcross, numbersUp } from "../../ui/labels";
import { setQuery } from "../../ui/route";
import type { Goal } from "./types";

const HEIGHT = 340;
const ROWS_PER_PAGE = 10;
const LINES_IN_TIP = 10;

const labelOf = ({ measure, maximize }: Goal): string =>
  `${measure} (${maximize ? "higher" : "lower"} is better)`;

/** A factor's choices may be words. */
function textIn(row: Row, name: string): string {
  const cell = row[name];
  return typeof cell === "string" ? cell : number(numberIn(row, name));
}

function frontPlot(rows: Row[], across: Goal, up: Goal, width: number): Figure | string {
  if (rows.length === 0) return "No candidate has a value yet";
  const x = (row: Row) => numberIn(row, across.measure);
  const y = (row: Row) => numberIn(row, up.measure);
  const room = HEIGHT - MARGINS.marginTop - MARGINS.marginBottom;
  const vertical = numbersUp(extentOf(rows.map(y)), room, { label: labelOf(up) });
  const marginRight = 24;
  const title = (row: Row) =>
    Object.keys(row)
      .slice(0, LINES_IN_TIP)
      .map((name) => `${name}: ${textIn(row, name)}`)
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

function FrontChart({ rows, across, up }: { rows: Row[]; across: Goal; up: Goal }) {
  const draw = useCallback(
    (width: number) => frontPlot(rows, across, up, width),
    [rows, across, up],
  );
  const searches = new Set(rows.map((row) => row.replicate)).size;
  const note =
    "Candidates that no other in their population beats in every measure" +
    (searches > 1 ? `, from ${number(searches)} searches.` : ".");
  return <ChartCard title={`Front of ${up.measure}`} note={note} draw={draw} />;
}

/** A chart of each further goal against the first, and the candidates behind the dots. */
export function Front(props: { goals: [Goal, ...Goal[]]; table: Table; query: URLSearchParams }) {
  const { goals, table, query } = props;
  const [across, ...others] = goals;
  const rows = useMemo(() => rowsOf(table), [table]);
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
        <FrontChart key={up.measure} rows={rows} across={across} up={up} />
      ))}
      <Card title="Candidates on the front" tools={pager}>
        <DataTable
          label="Table of the front"
          columns={table.columns.map((name) =>
            rows.some((row) => typeof row[name] === "string")
              ? { title: name, cell: (row: Row) => textIn(row, name) }
              : numberColumn(name === "replicate" ? "Replicate" : name, name),
          )}
          rows={rows.slice(first, first + ROWS_PER_PAGE)}
        />
      </Card>
    </>
  );
}
