// A condition whose runs are searches: their fronts, their progress and what each has found.
import type { ViewProps } from "../../model/model";
import { RunsCard } from "../../model/runs";
import { RunTable } from "../../plain/plain-view";
import { Front } from "./front";
import { Progress } from "./progress";
import type { SearchCondition } from "./types";

export function SearchView({ scope, condition }: ViewProps<SearchCondition>) {
  const { goals, front, replicates } = condition;
  const note = `Each with its best candidate for ${goals[0].measure}.`;
  return (
    <>
      {front && <Front goals={goals} table={front} scope={scope} />}
      <Progress condition={condition} />
      <RunsCard title="Searches" note={note} scope={scope} replicates={replicates}>
        {(page) => <RunTable page={page} scope={scope} />}
      </RunsCard>
    </>
  );
}
