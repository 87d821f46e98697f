// Columns that tables of results have in common.
import { numberIn, type Row } from "../api/table";
import type { Column } from "./data-table";
import { number } from "./format";

export const numberColumn = (title: string, column: string): Column<Row> => ({
  title,
  cell: (row) => number(numberIn(row, column)),
  numeric: true,
});

export const intervalColumn: Column<Row> = {
  title: "95% interval",
  cell: (row) =>
    row.ci_low === null
      ? "–"
      : `${number(numberIn(row, "ci_low"))} to ${number(numberIn(row, "ci_high"))}`,
  numeric: true,
};

export const statusColumn: Column<Row> = {
  title: "Status",
  cell: (row) => (row.failure ? <span class="fault wrap">Failed: {row.failure}</span> : row.status),
};
