import { useCallback } from "preact/hooks";
import { numberIn, rowsOf } from "../../api/table";
import type { Table } from "../../api/types";
import type { ViewProps } from "../../model/model";
import { ACCENT, ChartCard } from "../../ui/chart";
import { Switch } from "../../ui/controls";
import { basisOf, type Curve, curvesPlot, pointOf } from "../../ui/curves";
import { runCount } from "../../ui/format";
import { setQuery } from "../../ui/route";
import { TrainingChart } from "./training-chart";
import type { EvolutionCondition } from "./types";

const UNITS = {
  distance: "Distance in voxels",
  jump: "Jump height in voxels",
  efficiency: "Distance per unit of work",
};

const SPANS = [
  [true, "Last 500"],
  [false, "All"],
] as const;

const AXES = [
  ["generation", "Generations"],
  ["steps", "Steps"],
] as const;

type Axis = (typeof AXES)[number][0];

const AXIS_LABELS = { generation: "Generation", steps: "Steps of simulation" };

/** `band` is the prefix of the interval's columns. By default none match, so there is no band. */
const pointsOf = (table: Table, axis: Axis, column: string, band = column) =>
  rowsOf(table).map((row) => pointOf(row, axis, column, band));

function fitnessCurves(table: Table, axis: Axis): Curve[] {
  const curves = [
    { name: "best so far", colour: ACCENT, points: pointsOf(table, axis, "mean", "") },
    {
      name: "mean",
      colour: "#d9770b",
      points: pointsOf(table, axis, "mean_mean", "mean_"),
      dashed: true,
    },
  ];
  // Where elites survive, a generation's best is the best so far.
  if (axis === "generation" && rowsOf(table).some((row) => row.best_mean !== row.mean)) {
    const points = pointsOf(table, axis, "best_mean", "best_");
    curves.push({ name: "best", colour: "#2f9e77", points });
  }
  return curves;
}

/** A condition's curves, by generation or by cost. */
export function Charts({ scope, condition }: ViewProps<EvolutionCondition>) {
  const onlyRecent = scope.query.has("recent");
  const byGeneration = (onlyRecent && condition.recent) || condition.summary;
  const { task, objective, max_steps } = condition.evolution;
  const hasSteps = condition.summary_by_steps.rows.length > 0;
  const chosen = scope.query.get("axis") ?? (max_steps ? "steps" : "generation");
  const axis: Axis = hasSteps && chosen === "steps" ? "steps" : "generation";
  const table = axis === "steps" ? condition.summary_by_steps : byGeneration;
  const y = task ? `Score on ${task}` : UNITS[objective];
  const fitness = useCallback(
    (width: number) => {
      const options = { x: AXIS_LABELS[axis], y, empty: "No trial has been valid" };
      return curvesPlot(fitnessCurves(table, axis), options, width);
    },
    [table, axis, y],
  );
  const invalid = useCallback(
    (width: number) => {
      const causes = Object.entries({
        inverted: "#c2410c",
        penetrated: "#7c3aed",
        diverged: "#475569",
      });
      const curves = causes.map(([name, colour]) => ({
        name,
        colour,
        points: pointsOf(byGeneration, "generation", `${name}_share`),
      }));
      return curvesPlot(curves, { x: "Generation", y: "Share of trials", share: true }, width);
    },
    [byGeneration],
  );

  const tools = (
    <>
      {condition.recent && axis === "generation" && (
        <Switch
          label="Generations shown"
          value={onlyRecent}
          options={SPANS}
          onChange={(recent) => setQuery({ recent: recent ? 1 : null })}
        />
      )}
      {hasSteps && (
        <Switch
          label="Horizontal axis"
          value={axis}
          options={AXES}
          onChange={(axis) => setQuery({ axis })}
        />
      )}
    </>
  );
  const { done, partial } = condition.runs;
  const lengths = new Set(rowsOf(byGeneration).map((row) => row.n));
  const runs = runCount(done + partial, lengths.size > 1);
  // A task's trial is invalid only if it diverges, which hardly ever happens.
  const hasInvalid =
    !task || rowsOf(byGeneration).some((row) => numberIn(row, "diverged_share") > 0);
  return (
    <div class="columns wide-first">
      <ChartCard
        title="Selected fitness"
        note={`What the search saw, before any checks or fresh trials. ${basisOf(pointsOf(table, axis, "mean", ""))}`}
        tools={tools}
        draw={fitness}
      />
      {hasInvalid && (
        <ChartCard
          title="Invalid trials"
          note={`By cause, among all trials of ${runs}.`}
          draw={invalid}
        />
      )}
      <TrainingChart table={byGeneration} runs={runs} />
    </div>
  );
}
