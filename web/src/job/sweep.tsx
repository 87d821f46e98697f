import { useCallback, useMemo } from "preact/hooks";
import { isAvailable } from "../api/client";
import { numberIn, type Row, rowsOf } from "../api/table";
import type { Conditions, Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import type { Model } from "../model/model";
import { chooseCondition, opens, type Scope } from "../model/scope";
import { ChartCard, type Trouble } from "../ui/chart";
import { Select } from "../ui/controls";
import { cellText, counted, extentOf, formatAmong, number, shortKey } from "../ui/format";
import { setQuery } from "../ui/route";
import { Failure, Loaded } from "../ui/states";
import { type Axis, axesOf, isDistinct, sliceOf } from "./sweep-axes";
import { type Estimate, sweepPlot } from "./sweep-plots";
import { SweepTable } from "./sweep-table";

/** Stands in the address for a chart that has the measure upwards, and no second key. */
const NO_AXIS = "none";
const STATISTICS = [
  ["mean", "mean"],
  ["max", "most"],
  ["min", "least"],
] as const;

interface Props {
  scope: Scope;
  model?: Model;
}

const troubleIn = (row?: Row): Trouble | undefined =>
  row?.failed ? "failed" : row?.counted && !row.n ? "lacking" : undefined;

/** The axes that the address asks for. By default names go upwards, where they can be read. */
function chosenAxes(axes: Axis[], query: URLSearchParams) {
  const named = (name: string, among: Axis[]) => among.find(({ title }) => title === name);
  const crossing = (axis?: Axis) =>
    axis && isDistinct(axis)
      ? axes.filter((other) => other.factor !== axis.factor && isDistinct(other))
      : [];
  const [first] = axes;
  const others = first?.numbers ? [] : crossing(first);
  const usual =
    others.find(({ numbers }) => numbers) ??
    others.find(({ labels }) => labels.length < (first?.labels.length ?? 0)) ??
    first;
  const across = named(query.get("across") ?? "", axes) ?? usual;
  const uppers = crossing(across);
  const wanted = query.get("up") ?? "";
  const up = wanted === NO_AXIS ? undefined : (named(wanted, uppers) ?? uppers[0]);
  return { across, up, uppers };
}

/** What the chart's marks are, and how many runs they rest on. */
function noteOn(rows: (Row | undefined)[], statistic: string, hasLines: boolean): string {
  const [least, most] = extentOf(rows.map((row) => numberIn(row, "n") || NaN));
  const runs = `${least < most ? `${number(least)} to ` : ""}${counted(most, "run")}`;
  const count = (trouble: Trouble) => rows.filter((row) => troubleIn(row) === trouble).length;
  const sentences = [
    most === 1 && "Each value is that of one run.",
    most > 1 && `Each value is the ${statistic} of ${runs}.`,
    most > 1 && hasLines && "Lines and bands are 95% intervals.",
    count("failed") > 0 &&
      `A cross marks ${counted(count("failed"), "condition")} with failed runs.`,
    count("lacking") > 0 &&
      `A ring marks ${counted(count("lacking"), "condition")} whose runs lack this measure.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function SweepCard({ scope, model, conditions }: Props & { conditions: Conditions }) {
  const { path, query, experiment, condition } = scope;
  const [column, statistic] =
    STATISTICS.find(([one]) => one === query.get("statistic")) ?? STATISTICS[0];
  const pathOf = (name: string) => `${path}/measures/${encodeURIComponent(name)}`;
  const measures = experiment.measures.filter((name) => isAvailable(pathOf(name)));
  const measure =
    [query.get("measure"), experiment.opening_measure, measures[0]].find(
      (name) => name && measures.includes(name),
    ) ?? "";
  const answer = useAnswer<Table>(measure ? pathOf(measure) : null, scope.refresh);
  const rows = useMemo(() => (answer.data ? rowsOf(answer.data) : []), [answer.data]);
  const axes = useMemo(() => axesOf(conditions, experiment), [conditions, experiment]);
  const { across, up, uppers } = chosenAxes(axes, query);
  const format = useMemo(
    () =>
      formatAmong(
        rows.map((row) => numberIn(row, "mean")),
        experiment.ranges[measure],
      ),
    [rows, experiment, measure],
  );
  const label = column === "mean" ? measure : `${statistic} ${measure}`;

  const { estimates, held, kinds } = useMemo(() => {
    const slice = sliceOf(
      axes,
      [across, up].flatMap((axis) => axis ?? []),
      condition,
    );
    const keys = conditions.columns.map(shortKey);
    const isKind = (_: string, i: number) => !!model?.kinds?.includes(keys[i] ?? "");
    const estimateOf = (i: number): Estimate => {
      const [row, cells = []] = [rows[i], conditions.rows[i]];
      const value = numberIn(row, column);
      const tip = [
        `Condition ${i}`,
        ...conditions.columns.map(
          (key, k) => `${keys[k]}: ${cellText(key, cells[k] ?? "", experiment.ranges)}`,
        ),
        `${label}: ${format(value)}, n = ${number(numberIn(row, "n") || 0)}`,
        row?.failed && counted(numberIn(row, "failed"), "failed run"),
      ];
      return {
        condition: i,
        value,
        low: column === "mean" ? numberIn(row, "ci_low") : NaN,
        high: column === "mean" ? numberIn(row, "ci_high") : NaN,
        tip: tip.filter(Boolean).join("\n"),
        isCurrent: i === condition,
        opens: opens(path, i),
        trouble: troubleIn(row),
        kind: cells.filter(isKind).join("\n"),
      };
    };
    return {
      estimates: slice.conditions.map(estimateOf),
      held: slice.held.join("; "),
      kinds: keys.filter(isKind).join(" and "),
    };
  }, [
    axes,
    across,
    up,
    condition,
    conditions,
    rows,
    column,
    label,
    format,
    path,
    experiment,
    model,
  ]);
  const [least, most] = extentOf(estimates.map(({ value }) => value));
  const isLoading = !answer.data && !answer.error && !!measure;
  const hasFailed = !!answer.error;
  const draw = useCallback(
    (width: number) => {
      if (isLoading) return "Loading…";
      if (hasFailed) return `No chart of ${label}`;
      if (!across || !Number.isFinite(least)) return "No finished run has this measure here";
      const figure = sweepPlot(estimates, { across, up, measure: label, kinds }, width);
      return { ...figure, footnote: held && `Held at: ${held}` };
    },
    [estimates, held, kinds, across, up, label, least, isLoading, hasFailed],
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
      {experiment.runs > experiment.conditions && (
        <Select
          label="Of the runs"
          value={column}
          options={STATISTICS}
          onChange={(chosen) => setQuery({ statistic: chosen })}
        />
      )}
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
    noteOn(
      estimates.map((one) => rows[one.condition]),
      statistic,
      !up && column === "mean",
    ),
    least === most && `All that are shown are ${format(least)}.`,
    opening === conditions.rows.length
      ? "Click one to see it below."
      : `This report has more on only ${number(opening)} of them.`,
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
      <SweepTable scope={scope} conditions={conditions} rows={rows} format={format} />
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
