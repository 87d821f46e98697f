import { useCallback, useMemo, useState } from "preact/hooks";
import { isAvailable } from "../api/client";
import { numberIn, type Row, rowsOf } from "../api/table";
import type { Conditions, Experiment, Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import type { Scope } from "../model/scope";
import { ChartCard } from "../ui/chart";
import { Pager, pageStart, Select } from "../ui/controls";
import { intervalColumn, numberColumn } from "../ui/data-columns";
import { type Column, DataTable } from "../ui/data-table";
import { cellText, number, shortKey } from "../ui/format";
import { extentOf } from "../ui/labels";
import { setQuery } from "../ui/route";
import { Failure, Loaded } from "../ui/states";
import { chooseCondition } from "./condition";
import { type Axis, axesOf, isDistinct, sliceOf } from "./sweep-axes";
import { type Estimate, sweepPlot } from "./sweep-plots";

const PAGE_SIZE = 10;
/** Stands in the address for a chart that has the measure upwards, and no second key. */
const NO_AXIS = "none";

interface Props {
  scope: Scope;
  experiment: Experiment;
  condition: number;
}

const opens = (path: string, condition: number): boolean =>
  isAvailable(`${path}/conditions/${condition}`);

function ConditionTable(props: Props & { conditions: Conditions; rows: Row[] }) {
  const { scope, conditions, rows, condition } = props;
  const [page, setPage] = useState(1);
  const first = pageStart(page, PAGE_SIZE, rows.length);
  const indexOf = (row: Row) => numberIn(row, "condition");
  const link = (index: number) => (
    <button
      class="link"
      aria-label={`Show condition ${index}`}
      onClick={() => chooseCondition(index)}
    >
      {index}
    </button>
  );
  const columns: Column<Row>[] = [
    {
      title: "Condition",
      cell: (row) => (opens(scope.path, indexOf(row)) ? link(indexOf(row)) : indexOf(row)),
    },
    ...conditions.columns.map((column, i) => ({
      title: shortKey(column),
      cell: (row: Row) => cellText(column, conditions.rows[indexOf(row)]?.[i] ?? ""),
    })),
    numberColumn("n", "n"),
    numberColumn("Mean", "mean"),
    intervalColumn,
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
        isCurrent={(row) => indexOf(row) === condition}
      />
      <Pager first={first} size={PAGE_SIZE} total={rows.length} onChange={setPage} />
    </details>
  );
}

/** The axes that the address asks for. By default names go upwards, where they can be read. */
function chosenAxes(axes: Axis[], query: URLSearchParams) {
  const named = (name: string, among: Axis[]) => among.find(({ title }) => title === name);
  const crossing = (axis?: Axis) =>
    axis && isDistinct(axis)
      ? axes.filter((other) => other.factor !== axis.factor && isDistinct(other))
      : [];
  const [first] = axes;
  const usual = (first?.numbers ? undefined : crossing(first).find((one) => one.numbers)) ?? first;
  const across = named(query.get("across") ?? "", axes) ?? usual;
  const uppers = crossing(across);
  const wanted = query.get("up") ?? "";
  const up = wanted === NO_AXIS ? undefined : (named(wanted, uppers) ?? uppers[0]);
  return { across, up, uppers };
}

function tipOf({ columns, rows }: Conditions, condition: number, value: string): string {
  const cells = columns.map(
    (column, i) => `${shortKey(column)}: ${cellText(column, rows[condition]?.[i] ?? "")}`,
  );
  return [`Condition ${condition}`, ...cells, value].join("\n");
}

function SweepCard(props: Props & { conditions: Conditions }) {
  const { scope, experiment, condition, conditions } = props;
  const { path, query } = scope;
  const pathOf = (name: string) => `${path}/measures/${encodeURIComponent(name)}`;
  const measures = experiment.measures.filter((name) => isAvailable(pathOf(name)));
  const measure =
    [query.get("measure"), experiment.opening_measure, measures[0]].find(
      (name) => name && measures.includes(name),
    ) ?? "";
  const answer = useAnswer<Table>(measure ? pathOf(measure) : null, scope.refresh);
  const rows = useMemo(() => (answer.data ? rowsOf(answer.data) : []), [answer.data]);
  const axes = useMemo(() => {
    const { sweep = {} } = JSON.parse(experiment.json) as { sweep?: object };
    return axesOf(conditions, Object.keys(sweep), experiment.is_sample);
  }, [conditions, experiment.json, experiment.is_sample]);
  const { across, up, uppers } = chosenAxes(axes, query);

  const { estimates, held } = useMemo(() => {
    const slice = sliceOf(
      axes,
      [across, up].flatMap((axis) => axis ?? []),
      condition,
    );
    const estimateOf = (i: number): Estimate => ({
      condition: i,
      mean: numberIn(rows[i], "mean"),
      low: numberIn(rows[i], "ci_low"),
      high: numberIn(rows[i], "ci_high"),
      tip: tipOf(conditions, i, `${measure}: ${number(numberIn(rows[i], "mean"))}`),
      isCurrent: i === condition,
      opens: opens(path, i),
    });
    return { estimates: slice.conditions.map(estimateOf), held: slice.held.join("; ") };
  }, [axes, across, up, condition, conditions, rows, measure, path]);
  const [least, most] = extentOf(estimates.map(({ mean }) => mean));
  const isLoading = !answer.data && !answer.error && !!measure;
  const hasFailed = !!answer.error;
  const draw = useCallback(
    (width: number) => {
      if (isLoading) return "Loading…";
      if (hasFailed) return `No chart of ${measure}`;
      if (!across || !Number.isFinite(least)) return "No finished run has this measure here";
      const figure = sweepPlot(estimates, { across, up, measure }, width);
      return { ...figure, footnote: held && `Held at: ${held}` };
    },
    [estimates, held, across, up, measure, least, isLoading, hasFailed],
  );

  const optionsOf = (among: Axis[]) => among.map(({ title }) => [title, title] as const);
  const tools = (
    <>
      <Select
        label="Measure"
        value={measure}
        options={measures.map((name) => [name, name] as const)}
        onChange={(name) => setQuery({ measure: name })}
      />
      {axes.length > 1 && (
        <Select
          label="Across"
          value={across?.title ?? ""}
          options={optionsOf(axes)}
          onChange={(title) => setQuery({ across: title })}
        />
      )}
      {uppers.length > 0 && (
        <Select
          label="Up"
          value={up?.title ?? NO_AXIS}
          options={[[NO_AXIS, "the measure"], ...optionsOf(uppers)]}
          onChange={(title) => setQuery({ up: title })}
        />
      )}
    </>
  );
  const opening = conditions.rows.filter((_, i) => opens(path, i)).length;
  const note = [
    "Means over replicates.",
    least === most && `All that are shown are ${number(least)}.`,
    opening === conditions.rows.length
      ? "Click one to see it below."
      : `This report has more on conditions 0 to ${number(opening - 1)} only.`,
    conditions.rows.length < experiment.conditions &&
      `Only the first ${number(conditions.rows.length)} conditions are shown.`,
  ];
  return (
    <ChartCard
      title="Conditions"
      note={note.filter(Boolean).join(" ")}
      tools={tools}
      draw={draw}
      onPick={chooseCondition}
    >
      {answer.error && <Failure what={measure} error={answer.error} />}
      <ConditionTable {...props} rows={rows} />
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
