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

function scoresOf(champion: Champion): string {
  const { fitness, fine_fitness: fine, nudged_fitness: nudged, generation } = champion;
  const selected = champion.selected_fitness;
  const born = `The champion is from generation ${number(generation)}`;
  if (fitness === null) {
    return `${born}. Its search saw ${fixed(selected)}; fresh trials score it when the run ends.`;
  }
  const fresh =
    selected === undefined
      ? ""
      : ` in fresh trials (${fixed(selected)} in its search; the replay has no noise)`;
  const found = `${born} and scores ${fixed(fitness)}${fresh}`;
  if (nudged !== undefined) {
    return `${found}; from a nudged start it scores ${fixed(nudged)}. Its deepest penetration is ${fixed(champion.deepest_penetration)} voxels.`;
  }
  if (fine === undefined) return `${found}.`;
  return `${found}; at a quarter of the time step ${fine === null ? "its trial is invalid" : `it scores ${fixed(fine)}`}.`;
}

function Lineage({ ancestors }: { ancestors: Ancestor[] }) {
  return (
    <Card title="Lineage" note="Changes of body on the way to the champion, with their fitness.">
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
  const chosen = elite ? nameOf(elite) : "best";
  const trialOf = (name: string, on = terrain) => `${path}/creatures/${name}/trials/${on}`;
  const first = useAnswer<Trial>(run?.first ? trialOf("first") : null);
  const second = useAnswer<Trial>(run?.best ? trialOf(chosen) : null, {
    stamp: `${(elite ?? run?.best)?.fitness} ${scope.live}`,
  });

  const { basis, unit } = SCORING[settings.objective];
  const scoring = { unit, basis: basis + (settings.terrains.length > 1 ? " on this terrain" : "") };
  const lanesWith = (trial: Trial): Lane[] => [
    ...(first.data
      ? [{ title: "First generation's champion", trial: first.data, ...scoring }]
      : []),
    { title: elite ? `Archive cell ${elite.x}, ${elite.y}` : "Best so far", trial, ...scoring },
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
      {!isReport && run?.best && download(chosen, elite ? "This cell" : "Best")}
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
        <Card title="Champions" note={run?.best && scoresOf(run.best)} tools={tools}>
          {run?.best?.flags.map((flag) => (
            <Notice key={flag} kind="warning">
              {flag}
            </Notice>
          ))}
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
