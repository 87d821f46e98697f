import { useCallback, useRef } from "preact/hooks";
import { isAvailable } from "../../api/client";
import { numberIn, type Row, rowsOf } from "../../api/table";
import type { Table } from "../../api/types";
import type { EvolutionCondition, GalleryPage } from "./types";
import { RunsCard } from "../../model/runs";
import type { ViewProps } from "../../model/model";
import { ACCENT, ChartCard } from "../../ui/chart";
import { Card, Switch } from "../../ui/controls";
import { type Curve, curvesPlot, pointOf } from "../../ui/curves";
import { fixed } from "../../ui/format";
import { indexIn, setQuery } from "../../ui/route";
import { Empty } from "../../ui/states";
import { BodyPicture } from "./materials";
import { chooseReplicate, RunView } from "./run-view";

const UNITS = {
  distance: "Distance in voxels",
  jump: "Jump height in voxels",
  efficiency: "Distance per unit of work",
};

const SPANS = [
  [true, "Last 500"],
  [false, "All"],
] as const;

function curveOf(table: Table, name: string, colour: string, column: string, band?: string): Curve {
  const points = rowsOf(table).map((row) => pointOf(row, "generation", column, band ?? column));
  return { name, colour, points };
}

function Charts({ scope, condition }: ViewProps<EvolutionCondition>) {
  const onlyRecent = scope.query.has("recent");
  const table = (onlyRecent && condition.recent) || condition.summary;
  const { task, objective } = condition.evolution;
  const y = task ? `Score on ${task}` : UNITS[objective];
  const fitness = useCallback(
    (width: number) => {
      const curves = [
        curveOf(table, "best so far", ACCENT, "mean", ""),
        { ...curveOf(table, "mean", "#d9770b", "mean_mean", "mean_"), dashed: true },
      ];
      // Where elites survive, a generation's best is the best so far.
      if (rowsOf(table).some((row) => row.best_mean !== row.mean)) {
        curves.push(curveOf(table, "best", "#2f9e77", "best_mean", "best_"));
      }
      return curvesPlot(curves, { x: "Generation", y, empty: "No trial has been valid" }, width);
    },
    [table, y],
  );
  const invalid = useCallback(
    (width: number) => {
      const causes = Object.entries({
        inverted: "#c2410c",
        penetrated: "#7c3aed",
        diverged: "#475569",
      });
      const curves = causes.map(([cause, colour]) =>
        curveOf(table, cause, colour, `${cause}_share`),
      );
      return curvesPlot(curves, { x: "Generation", y: "Share of trials", share: true }, width);
    },
    [table],
  );

  const span = condition.recent && (
    <Switch
      label="Generations shown"
      value={onlyRecent}
      options={SPANS}
      onChange={(recent) => setQuery({ recent: recent ? 1 : null })}
    />
  );
  const note =
    condition.replicates > 1
      ? "Means across replicates, with 95% intervals."
      : "Of the one replicate.";
  // A task's trial is invalid only if it diverges, which hardly ever happens.
  const hasInvalid = !task || rowsOf(table).some((row) => numberIn(row, "diverged_share") > 0);
  return (
    <div class="columns wide-first">
      <ChartCard title="Fitness" note={note} tools={span} draw={fitness} />
      {hasInvalid && <ChartCard title="Invalid trials" note="By cause." draw={invalid} />}
    </div>
  );
}

const GALLERY_NOTES = {
  task: "Each run's champion with its score, and that from a nudged start. ⚠ marks a score that does not survive the nudge, or is owed to penetration.",
  own: "Each run's champion with its fitness, and that at a quarter of the time step. ⚠ marks a score that is owed to the integrator.",
};

const isFlagged = (row: Row): boolean =>
  !!(row.step_sensitive || row.start_sensitive || row.owes_to_penetration);

/** How a run's champion fared when it was tried again. */
function secondTrialOf(row: Row, isTask: boolean): string {
  if (row.status !== "done") return String(row.failure ?? row.status);
  const [label, column] = isTask ? ["nudged", "nudged_fitness"] : ["¼ step", "fine_fitness"];
  const score = row[column] === null ? "invalid" : fixed(numberIn(row, column));
  return `${label}: ${score}${isFlagged(row) ? " ⚠" : ""}`;
}

function Gallery(props: { page: GalleryPage; path: string; isTask: boolean; current?: number }) {
  const { page, path, isTask, current } = props;
  return (
    <div class="gallery">
      {rowsOf(page).map((row) => {
        const replicate = numberIn(row, "replicate");
        const body = page.bodies[replicate];
        const watch = () => {
          chooseReplicate(replicate);
          document.getElementById("champions")?.scrollIntoView({ block: "nearest" });
        };
        return (
          <button
            key={replicate}
            aria-pressed={replicate === current}
            disabled={!body || !isAvailable(`${path}/runs/${replicate}`)}
            onClick={watch}
          >
            <small>Replicate {replicate}</small>
            {body && <BodyPicture body={body} size={72} />}
            <strong>{fixed(numberIn(row, "best_fitness"))}</strong>
            <small class={isFlagged(row) || row.failure ? "fault" : ""}>
              {secondTrialOf(row, isTask)}
            </small>
          </button>
        );
      })}
    </div>
  );
}

export function EvolutionView({ scope, condition }: ViewProps<EvolutionCondition>) {
  const { replicates, evolution } = condition;
  // While a job runs the lead changes often, and the replay should not jump with it.
  const leader = useRef<number | null>(null);
  if (!scope.live || leader.current === null) leader.current = condition.best_replicate;
  const replicate = indexIn(scope.query, "replicate", replicates) ?? leader.current ?? undefined;
  const hasCurves = condition.summary.rows.length > 0;
  return (
    <>
      {replicate === undefined ? (
        <Card title="Champions">
          <Empty title="No champion yet">
            {scope.live
              ? "Creatures appear here as soon as a worker has tried some."
              : "No run of this condition has had a valid trial."}
          </Empty>
        </Card>
      ) : (
        <RunView scope={scope} settings={evolution} replicate={replicate} replicates={replicates} />
      )}
      {hasCurves && <Charts scope={scope} condition={condition} />}
      {(hasCurves || condition.runs.failed > 0) && (
        <RunsCard<GalleryPage>
          title="Gallery"
          note={GALLERY_NOTES[evolution.task ? "task" : "own"]}
          scope={scope}
          replicates={replicates}
        >
          {(page) => (
            <Gallery page={page} path={scope.path} isTask={!!evolution.task} current={replicate} />
          )}
        </RunsCard>
      )}
    </>
  );
}
