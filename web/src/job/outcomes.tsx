import { numberIn, type Row, rowsOf } from "../api/table";
import type { ViewProps } from "../model/model";
import { Card } from "../ui/controls";
import { intervalColumn, numberColumn } from "../ui/data-columns";
import { type Column, DataTable } from "../ui/data-table";
import { counted, formatAmong } from "../ui/format";

export function Outcomes({ scope, condition }: ViewProps) {
  const { outcomes, runs } = condition;
  if (outcomes.rows.length === 0) return null;
  const formatOf = (row: Row) =>
    formatAmong(
      ["ci_low", "ci_high"].map((end) => numberIn(row, end)),
      scope.experiment.ranges[String(row.measure)],
    );
  const columns: Column<Row>[] = [
    { title: "Measure", cell: (row) => <code>{row.measure}</code> },
    numberColumn("n", "n"),
    numberColumn("Mean", "mean", formatOf),
    intervalColumn(formatOf),
    numberColumn("SD", "sd"),
    numberColumn("Least", "min", formatOf),
    numberColumn("Lower quartile", "q1", formatOf),
    numberColumn("Median", "median", formatOf),
    numberColumn("Upper quartile", "q3", formatOf),
    numberColumn("Most", "max", formatOf),
  ];
  const uncounted = runs.done + runs.partial - runs.counted;
  const note = [
    `Over ${counted(runs.counted, "finished run")}, of which n have the measure.`,
    runs.failed > 0 && `${counted(runs.failed, "run")} failed.`,
    uncounted > 0 &&
      `It leaves out ${counted(uncounted, "run")}, since a run counts once it and all before it have finished.`,
  ];
  return (
    <Card title="Outcomes" note={note.filter(Boolean).join(" ")}>
      <DataTable label="Table of outcomes" columns={columns} rows={rowsOf(outcomes)} />
    </Card>
  );
}
