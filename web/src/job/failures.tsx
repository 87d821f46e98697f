import { isReport } from "../api/client";
import type { Cause, Failures } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { goToCondition, opens, type Scope } from "../model/scope";
import { Card } from "../ui/controls";
import { counted } from "../ui/format";
import { Loaded } from "../ui/states";

const CONDITIONS_NAMED = 12;

function Conditions({ job, conditions }: { job: string; conditions: number[] }) {
  return (
    <>
      in condition{conditions.length > 1 && "s"}
      {conditions.slice(0, CONDITIONS_NAMED).map((condition, i) => (
        <span key={condition}>
          {i > 0 ? ", " : " "}
          {opens(job, condition) ? (
            <button class="link" onClick={() => goToCondition(condition)}>
              {condition}
            </button>
          ) : (
            condition
          )}
        </span>
      ))}
      {conditions.length > CONDITIONS_NAMED && " and more"}
    </>
  );
}

/** With the path of the `job`, each cause names its conditions. */
function CauseList({ causes, noun, job }: { causes: Cause[]; noun: string; job?: string }) {
  return (
    <>
      {causes.map(({ cause, count, varies, conditions = [], replicate }) => (
        <li key={cause}>
          <p>
            <strong>{counted(count, noun)}</strong>{" "}
            {cause === null ? (
              "with other causes, which the tables give"
            ) : job ? (
              <Conditions job={job} conditions={conditions} />
            ) : (
              `${count > 1 ? "starting " : ""}in replicate ${replicate}`
            )}
            {varies && ", with this cause or one like it"}
          </p>
          <p class="fault">{cause}</p>
        </li>
      ))}
    </>
  );
}

export function FailureCard(props: { title: string; failures: Failures; job?: string }) {
  const { title, failures, job } = props;
  if (failures.runs.length + failures.candidates.length === 0) return null;
  return (
    <Card
      title={title}
      note={`By cause.${isReport ? " A report leaves out programs' logs, which the tables of the result folder have." : ""}`}
    >
      <ol class="causes">
        <CauseList causes={failures.runs} noun="run" job={job} />
        <CauseList causes={failures.candidates} noun="candidate" job={job} />
      </ol>
    </Card>
  );
}

/** Of all the conditions of a sweep. */
export function JobFailures({ scope }: { scope: Scope }) {
  const answer = useAnswer<Failures>(`${scope.path}/failures`, scope.refresh);
  return (
    <Loaded answer={answer} what="the failures">
      {(failures) => <FailureCard title="All failures" failures={failures} job={scope.path} />}
    </Loaded>
  );
}
