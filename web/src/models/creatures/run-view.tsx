import { useRef } from "preact/hooks";
import { isAvailable, isReport } from "../../api/client";
import type { Ancestor, Champion, EvolutionSettings, Run, Trial } from "./types";
import { useAnswer } from "../../api/use-answer";
import type { Scope } from "../../model/scope";
import { Card, Select, Stepper } from "../../ui/controls";
import { Download } from "../../ui/files";
import { fixed, number } from "../../ui/format";
import { indexIn, setQuery } from "../../ui/route";
import { Empty, Loaded, Notice } from "../../ui/states";
import { Archive, nameOf } from "./archive";
import { BodyPicture } from "./materials";
import { type Lane, Player } from "./player";
import { verdictOn } from "./verdict";

const SCORING = {
  distance: { basis: "", unit: "voxels" },
  jump: { basis: " by jump height", unit: "voxels high" },
  efficiency: { basis: " by distance per work", unit: "voxels per work" },
};

/** What Evolution Gym itself loads. */
const GYM_FILES = ["robot.npz", "actions.npy"];

/** An archive's cell is of the last replicate. */
export const chooseReplicate = (replicate: number): void => setQuery({ replicate, cell: null });

function Lineage({ ancestors }: { ancestors: Ancestor[] }) {
  return (
    <Card
      title="Lineage"
      note="Changes of body on the way to the champion, each with its selected fitness."
    >
      <ol class="lineage">
        {ancestors.map(({ body, generation, fitness }, i) => (
          <li key={i}>
            <BodyPicture body={body} size={60} />
            <strong>{fitness === null ? "invalid" : fixed(fitness)}</strong>
            <small>gen. {number(generation)}</small>
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** Stands in where a report has no room for the replay. */
function Portrait({ champion }: { champion: Champion }) {
  return (
    <div class="empty">
      <BodyPicture body={champion.body} size={120} />
      {champion.flags.map((flag) => (
        <p key={flag} class="fault" role="alert">
          ⚠ {flag}
        </p>
      ))}
      <p>
        To watch it, run <code>deme view</code> on the result folder.
      </p>
    </div>
  );
}

/** One run's champions at work, with its archive and lineage. */
export function RunView(props: {
  scope: Scope;
  settings: EvolutionSettings;
  replicate: number;
  replicates: number;
}) {
  const { scope, settings, replicate, replicates } = props;
  const path = `${scope.path}/runs/${replicate}`;
  const top = useRef<HTMLDivElement>(null);
  const terrain = indexIn(scope.query, "terrain", settings.terrains.length) ?? 0;
  const answer = useAnswer<Run>(path, scope.refresh);
  const run = answer.data;
  const elite = run?.archive.find((one) => nameOf(one) === scope.query.get("cell"));
  const episode = scope.query.get("cell") === "episode" ? run?.best_episode : null;
  const chosen = elite ? nameOf(elite) : episode ? "episode" : "best";
  const trialOf = (name: string, on = terrain) => `${path}/creatures/${name}/trials/${on}`;
  const first = useAnswer<Trial>(run?.first ? trialOf("first") : null);
  const second = useAnswer<Trial>(run?.best ? trialOf(chosen) : null, {
    stamp: `${(elite ?? episode ?? run?.best)?.fitness} ${scope.live}`,
  });

  const { basis, unit } = SCORING[settings.objective];
  const scoring = { unit, basis: basis + (settings.terrains.length > 1 ? " on this terrain" : "") };
  const laneOf = (
    title: string,
    trial: Trial,
    creature?: { fitness: number | null } | Champion | null,
  ): Lane => ({
    title,
    trial,
    isFitness: trial.fitness === creature?.fitness,
    flags: creature && "flags" in creature ? creature.flags : trial.flags,
    ...scoring,
  });
  const lanesWith = (trial: Trial): Lane[] => [
    ...(first.data ? [laneOf("First generation's champion", first.data, run?.first)] : []),
    elite
      ? laneOf(`Archive cell ${elite.x}, ${elite.y}`, trial, elite)
      : episode
        ? laneOf("Best episode", trial)
        : laneOf("Best so far", trial, run?.best),
  ];
  // As in a result folder, after the task or else the job.
  const stemOf = (name: string) =>
    `${settings.task ?? scope.title}-c${scope.condition}-r${replicate}-${name}`;
  const download = (name: string, text: string) => (
    <Download class="button" path={`${path}/creatures/${name}`} name={`${stemOf(name)}.json`}>
      ↓ {text}
    </Download>
  );
  const tools = (
    <>
      {settings.terrains.length > 1 && isAvailable(trialOf("best", 1)) && (
        <Select
          label="Terrain"
          value={terrain}
          options={settings.terrains.map((name, i) => [i, `${i}: ${name}`] as const)}
          onChange={(index) => setQuery({ terrain: index })}
        />
      )}
      {run?.best_episode && isAvailable(trialOf("episode")) && (
        <button
          aria-pressed={!!episode}
          onClick={() => setQuery({ cell: episode ? null : "episode" })}
        >
          Best episode: {fixed(run.best_episode.fitness)}
        </button>
      )}
      {replicates > 1 && isReport && <span class="muted">Replicate {replicate}</span>}
      {replicates > 1 && !isReport && (
        <Stepper
          label="Replicate"
          value={replicate}
          max={replicates - 1}
          onChange={chooseReplicate}
        />
      )}
      {!isReport && run?.first && download("first", "First")}
      {!isReport &&
        run?.best &&
        download(chosen, chosen === "best" ? "Best" : elite ? "This cell" : "This episode")}
      {!isReport &&
        run?.best &&
        settings.task &&
        GYM_FILES.map((file) => (
          <Download
            key={file}
            class="button"
            path={`${path}/creatures/${chosen}/${file}`}
            name={`${stemOf(chosen)}-${file}`}
          >
            ↓ {file}
          </Download>
        ))}
    </>
  );
  const watch = (name: string) => {
    setQuery({ cell: name === "best" ? null : name });
    top.current?.scrollIntoView({ block: "nearest" });
  };

  return (
    <>
      <div ref={top} id="champions">
        <Card
          title="Champions"
          note={run?.best && !elite && !episode && verdictOn(run.best, run.best_episode?.fitness)}
          tools={tools}
        >
          {run?.fault && <Notice kind="warning">Trials were invalid: {run.fault}</Notice>}
          <div class="stage">
            <Loaded answer={answer} what="the champions">
              {({ best }) =>
                best && !isAvailable(trialOf(chosen)) ? (
                  <Portrait champion={best} />
                ) : best ? (
                  <Loaded answer={second} what="the trial">
                    {(trial) => <Player lanes={lanesWith(trial)} />}
                  </Loaded>
                ) : (
                  <Empty title="No trial of this run has been valid" />
                )
              }
            </Loaded>
          </div>
        </Card>
      </div>
      {run && run.archive.length > 0 && (
        <Archive
          elites={run.archive}
          axes={settings.archive}
          chosen={chosen}
          onChoose={isReport ? undefined : watch}
        />
      )}
      {run && run.lineage.length > 1 && <Lineage ancestors={run.lineage} />}
    </>
  );
}
