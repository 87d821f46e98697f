import { useRef } from "preact/hooks";
import type { EvolutionCondition, GalleryPage } from "./types";
import { RunsCard } from "../../model/runs";
import type { ViewProps } from "../../model/model";
import { Card } from "../../ui/controls";
import { indexIn } from "../../ui/route";
import { Empty } from "../../ui/states";
import { Charts } from "./charts";
import { Gallery, GALLERY_NOTES } from "./gallery";
import { RunView } from "./run-view";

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
