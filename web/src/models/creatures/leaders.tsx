import { useState } from "preact/hooks";
import type { Conditions } from "../../api/types";
import { useAnswer } from "../../api/use-answer";
import { goToCondition, opens, type Scope } from "../../model/scope";
import { Card, Pager, pageStart, Switch } from "../../ui/controls";
import { cellText, counted, fixed, NAME_COLUMN, shortKey } from "../../ui/format";
import { Failure } from "../../ui/states";
import { BodyPicture } from "./materials";
import type { Leader } from "./types";

const PAGE_SIZE = 32;
const CHOICES = [
  [true, "Each task"],
  [false, "Each condition"],
] as const;

function Tile({
  scope,
  leader,
  conditions,
}: {
  scope: Scope;
  leader: Leader;
  conditions: Conditions;
}) {
  const { condition, replicate, runs, is_done: isDone, champion } = leader;
  const names = conditions.columns.map((column, i) => {
    const text = cellText(column, conditions.rows[condition]?.[i] ?? "", scope.experiment.ranges);
    return column === NAME_COLUMN || text === leader.task ? text : `${shortKey(column)} ${text}`;
  });
  return (
    <button
      aria-pressed={condition === scope.condition}
      disabled={!opens(scope.path, condition)}
      onClick={() => goToCondition(condition, replicate)}
    >
      <span class="wrap">
        {[...new Set([...names.filter((name) => name === leader.task), ...names])]
          .slice(0, 3)
          .join(", ")}
      </span>
      <BodyPicture body={champion.body} size={60} />
      <strong>
        {fixed(isDone ? champion.fitness : (champion.selected_fitness ?? champion.fitness))}
      </strong>
      {!isDone && <small>selected fitness so far</small>}
      <small>{runs > 1 ? `best of ${counted(runs, "run")}` : "of one run"}</small>
      {champion.flags.length > 0 && (
        <small class="fault" title={champion.flags.join("\n")}>
          {counted(champion.flags.length, "failed check")} ⚠
        </small>
      )}
    </button>
  );
}

/** The best champion of each condition or task of a sweep, which a click leads to. */
export function Leaders({ scope }: { scope: Scope }) {
  const conditions = useAnswer<Conditions>(`${scope.path}/conditions`).data;
  const { data, error } = useAnswer<{ champions: Leader[]; most_conditions: number }>(
    `${scope.path}/champions`,
    scope.refresh,
  );
  const [prefersTasks, setPrefersTasks] = useState(true);
  const [page, setPage] = useState(1);
  if (error) return <Failure what="the best creatures" error={error} />;
  if (!conditions || !data?.champions.length) return null;
  const ofTasks = data.champions.filter((leader) => leader.leads_task);
  const hasChoice = ofTasks.length > 1 && ofTasks.length < data.champions.length;
  const byTask = hasChoice && prefersTasks;
  const leaders = byTask ? ofTasks : data.champions;
  const first = pageStart(page, PAGE_SIZE, leaders.length);
  const isCut = !byTask && scope.experiment.conditions > data.most_conditions;
  const whose = byTask
    ? "task"
    : isCut
      ? `of the first ${data.most_conditions} conditions`
      : "condition";
  const tools = (
    <>
      {hasChoice && (
        <Switch label="The best of" value={byTask} options={CHOICES} onChange={setPrefersTasks} />
      )}
      <Pager first={first} size={PAGE_SIZE} total={leaders.length} onChange={setPage} />
    </>
  );
  return (
    <Card
      title="Best creatures"
      note={`The best champion of each ${whose}, with its fitness. Click one to see it below.`}
      tools={tools}
    >
      <div class="gallery">
        {leaders.slice(first, first + PAGE_SIZE).map((leader) => (
          <Tile key={leader.condition} scope={scope} leader={leader} conditions={conditions} />
        ))}
      </div>
    </Card>
  );
}
