import { useState } from "preact/hooks";
import { numberIn, type Row } from "../api/table";
import type { Conditions } from "../api/types";
import { chooseCondition, opens, type Scope } from "../model/scope";
import { Pager, pageStart } from "../ui/controls";
import { intervalColumn, numberColumn } from "../ui/data-columns";
import { type Column, DataTable } from "../ui/data-table";
import { cellText, type number, shortKey } from "../ui/format";

const PAGE_SIZE = 10;

/** `rows` has a measure's estimate in each of the `conditions`. */
export function SweepTable(props: {
  scope: Scope;
  conditions: Conditions;
  rows: Row[];
  format: typeof number;
}) {
  const { scope, conditions, rows, format } = props;
  const [page, setPage] = useState(1);
  const first = pageStart(page, PAGE_SIZE, rows.length);
  const indexOf = (row: Row) => numberIn(row, "condition");
  const link = (index: number) =>
    opens(scope.path, index) ? (
      <button
        class="link"
        aria-label={`Show condition ${index}`}
        onClick={() => chooseCondition(index)}
      >
        {index}
      </button>
    ) : (
      index
    );
  const columns: Column<Row>[] = [
    { title: "Condition", cell: (row) => link(indexOf(row)) },
    ...conditions.columns.map((column, i) => ({
      title: shortKey(column),
      cell: (row: Row) =>
        cellText(column, conditions.rows[indexOf(row)]?.[i] ?? "", scope.experiment.ranges),
    })),
    numberColumn("n", "n"),
    ...(rows.some(({ failed }) => failed) ? [numberColumn("Failed", "failed")] : []),
    numberColumn("Mean", "mean", () => format),
    intervalColumn(() => format),
    numberColumn("Least", "min", () => format),
    numberColumn("Most", "max", () => format),
  ];
  const shown = rows
    .slice(first, first + PAGE_SIZE)
    .map((row, i) => ({ ...row, condition: first + i }));
  return (
    <details>
      <summary>As a table</summary>
      <DataTable
        label="Table of conditions"
        columns={columns}
        rows={shown}
        isCurrent={(row) => indexOf(row) === scope.condition}
      />
      <Pager first={first} size={PAGE_SIZE} total={rows.length} onChange={setPage} />
    </details>
  );
}
