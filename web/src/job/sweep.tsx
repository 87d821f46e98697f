import { useCallback, useMemo, useState } from "preact/hooks";
import { isAvailable } from "../api/client";
import { numberIn, type Row, rowsOf } from "../api/table";
import type { Conditions, Experiment, Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { ChartCard } from "../ui/chart";
import { Pager, Select } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { number, shortKey } from "../ui/format";
import { Failure, Loaded } from "../ui/states";
import { chooseCondition, intervalIn, numberColumn } from "./condition";
import type { Scope } from "./scope";
import { type Estimate, heatMap, linePlot } from "./sweep-plots";

const PAGE_SIZE = 10;
const NAME_COLUMN = "condition_name";

function ConditionTable({
  conditions,
  rows,
  current,
}: {
  conditions: Conditions;
  rows: Row[];
  current: number;
}) {
  const [first, setFirst] = useState(0);
  const indexOf = (row: Row) => numberIn(row, "condition");
  const columns: Column<Row>[] = [
    {
      title: "Condition",
      cell: (row) => (
        <button
          class="link"
          aria-label={`Show condition ${indexOf(row)}`}
          onClick={() => chooseCondition(indexOf(row))}
        >
          {indexOf(row)}
        </button>
      ),
    },
    ...conditions.columns.map((column, i) => ({
      title: shortKey(column),
      cell: (row: Row) => conditions.rows[indexOf(row)]?.[i],
    })),
    numberColumn("n", "n"),
    numberColumn("Mean", "mean"),
    { title: "95% interval", cell: intervalIn, numeric: true },
  ];
  const page = rows
    .slice(first, first + PAGE_SIZE)
    .map((row, i) => ({ ...row, condition: first + i }));
  return (
    <details>
      <summary>As a table</summary>
      <DataTable
        label="Table of conditions"
        columns={columns}
        rows={page}
        isCurrent={(row) => indexOf(row) === current}
      />
      <Pager first={first} size={PAGE_SIZE} total={rows.length} onChange={setFirst} />
    </details>
  );
}

interface Props {
  scope: Scope;
  experiment: Experiment;
  condition: number;
}

function SweepCard({
  scope,
  experiment,
  condition,
  conditions,
}: Props & { conditions: Conditions }) {
  const { columns } = conditions;
  const measures = experiment.measures.filter((name) =>
    isAvailable(`${scope.path}/measures/${name}`),
  );
  const isGrid = !experiment.is_sample && columns.length > 1 && !columns.includes(NAME_COLUMN);
  const [measure, setMeasure] = useState(measures[0] ?? "");
  const [x, setX] = useState(0);
  const [chosenY, setY] = useState(isGrid ? 1 : undefined);
  const y = chosenY === x ? undefined : chosenY;
  const answer = useAnswer<Table>(`${scope.path}/measures/${measure}`, scope.refresh);
  const rows = useMemo(() => (answer.data ? rowsOf(answer.data) : []), [answer.data]);

  // In a grid, the keys that are not on an axis stay as the current condition has them.
  const isSliced = isGrid && columns.length > (y === undefined ? 1 : 2);
  const draw = useCallback(() => {
    const held = conditions.rows[condition] ?? conditions.rows[0] ?? [];
    const estimates: Estimate[] = conditions.rows
      .map((cells, i) => ({
        condition: i,
        cells,
        mean: numberIn(rows[i], "mean"),
        low: numberIn(rows[i], "ci_low"),
        high: numberIn(rows[i], "ci_high"),
      }))
      .filter(
        ({ cells }) =>
          !isSliced || cells.every((cell, i) => i === x || i === y || cell === held[i]),
      );
    const chart = { estimates, columns: conditions.columns, measure, x, current: condition };
    return y === undefined ? linePlot(chart) : heatMap({ ...chart, y });
  }, [conditions, rows, measure, x, y, isSliced, condition]);

  const keys = columns.map((column, i) => [i, shortKey(column)] as const);
  const tools = (
    <>
      <Select
        label="Measure"
        value={measure}
        options={measures.map((name) => [name, name] as const)}
        onChange={setMeasure}
      />
      {columns.length > 1 && <Select label="Across" value={x} options={keys} onChange={setX} />}
      {isGrid && (
        <Select<number | undefined>
          label="Up"
          value={y}
          options={[[undefined, "the measure"], ...keys.filter(([i]) => i !== x)]}
          onChange={setY}
        />
      )}
    </>
  );
  const hasValues = rows.some((row) => row.n !== null);
  const note = [
    !answer.data
      ? "Loading…"
      : hasValues
        ? "Means over replicates. Click one to see it below."
        : "No finished run has this measure.",
    isSliced && `Other keys are as in condition ${condition}.`,
    conditions.rows.length < experiment.conditions &&
      `Only the first ${number(conditions.rows.length)} conditions are shown.`,
  ];
  return (
    <ChartCard
      title="Conditions"
      note={note.filter(Boolean).join(" ")}
      tools={tools}
      draw={draw}
      onPick={(picked) => chooseCondition((picked as Estimate).condition)}
    >
      {answer.error && <Failure what={measure} error={answer.error} />}
      <ConditionTable conditions={conditions} rows={rows} current={condition} />
    </ChartCard>
  );
}

export function Sweep(props: Props) {
  const conditions = useAnswer<Conditions>(`${props.scope.path}/conditions`);
  return (
    <Loaded answer={conditions} what="the conditions">
      {(data) => <SweepCard {...props} conditions={data} />}
    </Loaded>
  );
}
