// Columns that tables of results have in common.
import { numberIn, type Row, rowsOf } from "../api/table";
import type { Table } from "../api/types";
import type { Column } from "./data-table";
import { formatAmong, number } from "./format";

/** How the numbers of a row are written. */
type FormatOf = (row: Row) => typeof number;

export const numberColumn = (
  title: string,
  column: string,
  formatOf: FormatOf = () => number,
): Column<Row> => ({ title, cell: (row) => formatOf(row)(numberIn(row, column)), numeric: true });

export const intervalColumn = (formatOf: FormatOf): Column<Row> => ({
  title: "95% interval",
  cell: (row) =>
    row.ci_low === null
      ? "–"
      : ["ci_low", "ci_high"].map((end) => formatOf(row)(numberIn(row, end))).join(" to "),
  numeric: true,
});

export const statusColumn: Column<Row> = {
  title: "Status",
  cell: (row) => (row.failure ? <div class="fault wrap">Failed: {row.failure}</div> : row.status),
};

/** For a table of any measures and factors. `ranges` are the experiment's. */
export function columnsOf(table: Table, ranges: Record<string, number>): Column<Row>[] {
  const rows = rowsOf(table);
  return table.columns.flatMap((name): Column<Row>[] => {
    if (name === "status") return [statusColumn];
    if (name === "failure" || name === "hash") return [];
    const format = formatAmong(
      rows.map((row) => numberIn(row, name)),
      ranges[name],
    );
    return [
      {
        title: name === "replicate" ? "Replicate" : name,
        cell: ({ [name]: cell }) => (typeof cell === "string" ? cell : format(cell)),
        numeric: rows.every((row) => typeof row[name] !== "string"),
      },
    ];
  });
}
