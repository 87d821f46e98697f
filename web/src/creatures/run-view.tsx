import { useRef, useState } from "preact/hooks";
import { isReport, urlOf } from "../api/client";
import type { Ancestor, Champion, EvolutionSettings, Run, Trial } from "../api/types";
import { useAnswer } from "../api/use-answer";
import type { Scope } from "../job/scope";
import { Card, Select, Stepper } from "../ui/controls";
import { fixed, number } from "../ui/format";
import { setQuery } from "../ui/route";
import { Empty, Loaded, Notice } from "../ui/states";
import { Archive, nameOf } from "./archive";
import { BodyPicture } from "./materials";
import { type Lane, Player } from "./player";

const BASES = { distance: "", jump: " by jump height", efficiency: " by distance per work" };

function scoresOf({ fitness, fine_fitness: fine, generation }: Champion): string {
  const found = `The champion is from generation ${number(generation)} and scores ${fixed(fitness)}`;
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
  const [terrain, setTerrain] = useState(0);
  const [choice, setChoice] = useState({ replicate, name: "best" });
  const chosen = choice.replicate === replicate ? choice.name : "best";
  const answer = useAnswer<Run>(path, scope.refresh);
  const run = answer.data;
  const trialOf = (name: string) => `${path}/creatures/${name}/trials/${terrain}`;
  const first = useAnswer<Trial>(run?.first ? trialOf("first") : null);
  const second = useAnswer<Trial>(run?.best ? trialOf(chosen) : null, {
    stamp: `${run?.best?.fitness} ${scope.live}`,
  });

  const elite = run?.archive.find((one) => nameOf(one) === chosen);
  const basis =
    BASES[settings.objective] + (settings.terrains.length > 1 ? " on this terrain" : "");
  const lanesWith = (trial: Trial): Lane[] => [
    ...(first.data ? [{ title: "First generation's champion", trial: first.data, basis }] : []),
    { title: elite ? `Archive cell ${elite.x}, ${elite.y}` : "Best so far", trial, basis },
  ];
  const download = (name: string, text: string) => (
    <a
      class="button"
      href={urlOf(`${path}/creatures/${name}`)}
      download={`replicate-${replicate}-${name}.json`}
    >
      ↓ {text}
    </a>
  );
  const tools = (
    <>
      {settings.terrains.length > 1 && (
        <Select
          label="Terrain"
          value={terrain}
          options={settings.terrains.map((name, i) => [i, `${i}: ${name}`] as const)}
          onChange={setTerrain}
        />
      )}
      {replicates > 1 && (
        <Stepper
          label="Replicate"
          value={replicate}
          max={replicates - 1}
          onChange={(value) => setQuery({ replicate: value })}
        />
      )}
      {!isReport && run?.first && download("first", "First")}
      {!isReport && run?.best && download(chosen, elite ? "This cell" : "Best")}
    </>
  );
  const watch = (name: string) => {
    setChoice({ replicate, name });
    top.current?.scrollIntoView({ block: "nearest" });
  };

  return (
    <>
      <div ref={top} id="champions">
        <Card title="Champions" note={run?.best && scoresOf(run.best)} tools={tools}>
          {run?.best?.step_sensitive && (
            <Notice kind="warning">
              This champion owes its score to the integrator, so do not trust it.
            </Notice>
          )}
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
        <Archive elites={run.archive} axes={settings.archive} chosen={chosen} onChoose={watch} />
      )}
      {run && run.lineage.length > 1 && <Lineage ancestors={run.lineage} />}
    </>
  );
}
