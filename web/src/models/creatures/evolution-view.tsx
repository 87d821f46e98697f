import { useRef } from "preact/hooks";
import { isAvailable } from "../../api/client";
import { numberIn, type Row, rowsOf } from "../../api/table";
import type { EvolutionCondition, GalleryPage } from "./types";
import { RunsCard } from "../../model/runs";
import type { ViewProps } from "../../model/model";
import { Card } from "../../ui/controls";
import { fixed } from "../../ui/format";
import { indexIn } from "../../ui/route";
import { Empty } from "../../ui/states";
import { Charts } from "./charts";
import { BodyPicture } from "./materials";
import { chooseReplicate, RunView } from "./run-view";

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
