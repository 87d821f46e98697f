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

const SCORING = {
  distance: { basis: "", unit: "voxels" },
  jump: { basis: " by jump height", unit: "voxels high" },
  efficiency: { basis: " by distance per work", unit: "voxels per work" },
};

/** What Evolution Gym itself loads. */
const GYM_FILES = ["robot.npz", "actions.npy"];

/** An archive's cell is of the last replicate. */
export const chooseReplicate = (replicate: number): void => setQuery({ replicate, cell: null });

/** What the checks found, beside the score that they were held against. */
function checksOf(champion: Champion): string {
  const { fine_fitness: fine, nudged_fitness: nudged, noiseless_fitness: noiseless } = champion;
  if (fine === undefined && nudged === undefined) return "";
  const scores = (value?: number | null) =>
    value === null ? "is invalid" : `scores ${fixed(value)}`;
  const plain = scores(
    noiseless === undefined ? (champion.selected_fitness ?? champion.fitness) : noiseless,
  );
  const second =
    nudged === undefined
      ? `at a quarter of the time step it ${scores(fine)}`
      : `from a nudged start it ${scores(nudged)}; its deepest penetration is ${fixed(champion.deepest_penetration)} voxels`;
  return ` One trial without noise ${plain}, and ${second}.`;
}

function scoresOf(champion: Champion): string {
  const { fitness, selected_fitness: selected, generation, measures = {} } = champion;
  const born = `The champion is from generation ${number(generation)}`;
  if (fitness === null) {
    return `${born}. Its selected fitness is ${fixed(selected)}; fresh trials score it when the run ends.`;
  }
  const basis = champion.noiseless_fitness === undefined ? "" : " in fresh trials";
  const seen =
    selected === undefined || selected === fitness ? "" : ` (selected fitness ${fixed(selected)})`;
  const measured = Object.entries(measures).map(
    ([name, value]) => `${name} ${number(value ?? NaN)}`,
  );
  return `${born}, and has a fitness of ${fixed(fitness)}${basis}${seen}.${checksOf(champion)}${measured.length > 0 ? ` Measures: ${measured.join(", ")}.` : ""}`;
}

function Lineage({ ancestors }: { ancestors: Ancestor[] }) {
  return (
    <Card
      title="Lineage"
      note="Changes of body on the way to the champion, each with its selected fitness."
    >
      <ol class="lineage" tabIndex={0}>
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
  const download = (name: string, text: string) => (
    <Download
      class="button"
      path={`${path}/creatures/${name}`}
      name={`replicate-${replicate}-${name}.json`}
    >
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
            name={file}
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
          note={run?.best && !elite && !episode && scoresOf(run.best)}
          tools={tools}
        >
          {run?.fault && <Notice kind="warning">Trials were invalid: {run.fault}</Notice>}
          <div class="stage">
            <Loaded answer={answer} what="the champions">
              {({ best }) =>
                best ? (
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
