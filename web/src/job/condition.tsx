import type { Condition } from "../api/types";
import { useAnswer } from "../api/use-answer";
import type { Model } from "../model/model";
import { chooseCondition, opens, type Scope } from "../model/scope";
import { PlainView } from "../plain/plain-view";
import { Stepper } from "../ui/controls";
import { cellText, NAME_COLUMN, shortKey } from "../ui/format";
import { Loaded } from "../ui/states";
import { FailureCard } from "./failures";
import { Fit } from "./fit";
import { Outcomes } from "./outcomes";

/** A report may hold only some conditions, and those among the first that a sweep lists. */
function lastOf({ path, experiment }: Scope): number {
  let last = experiment.conditions - 1;
  while (last > 0 && !opens(path, last)) last = Math.min(last - 1, 20_000);
  return last;
}

export function ConditionSection({ scope: job, model }: { scope: Scope; model?: Model }) {
  const { condition, experiment } = job;
  const View = model?.View ?? PlainView;
  const scope = { ...job, path: `${job.path}/conditions/${condition}` };
  const answer = useAnswer<Condition>(scope.path, scope.refresh);
  return (
    <div id="condition" class="stack condition">
      {experiment.conditions > 1 && (
        <div class="condition-bar">
          <Stepper
            label="Condition"
            value={condition}
            max={lastOf(job)}
            onChange={chooseCondition}
          />
          {answer.data?.columns.map((column, i) => {
            const cell = answer.data?.cells[i] ?? "";
            return (
              <span key={column} class="chip" title={cell}>
                {column !== NAME_COLUMN && shortKey(column)}{" "}
                <strong>{cellText(column, cell, experiment.ranges)}</strong>
              </span>
            );
          })}
        </div>
      )}
      <Loaded answer={answer} what="the results">
        {(data) => (
          <>
            <FailureCard title="Failures" failures={data.failures} />
            <Fit scope={scope} condition={data} model={model} />
            <View key={condition} scope={scope} condition={data} />
            <Outcomes scope={scope} condition={data} />
          </>
        )}
      </Loaded>
    </div>
  );
}
