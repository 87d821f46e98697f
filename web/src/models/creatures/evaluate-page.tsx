import { useMemo } from "preact/hooks";
import type { Schema } from "../../api/types";
import { blobOf, type Upload } from "../../api/upload";
import { useAnswer } from "../../api/use-answer";
import { Card, Select } from "../../ui/controls";
import { useDraft } from "../../ui/draft";
import { FileInput } from "../../ui/files";
import { Empty, Loaded } from "../../ui/states";
import { Player } from "./player";
import type { Trial } from "./types";

/** A creature's file, or else what Evolution Gym needs for an episode. */
interface Chosen {
  creature?: Upload;
  body?: Upload;
  actions?: Upload;
  task?: string;
}

/** A new body needs new actions. A download from a job's page starts with the name of its task. */
function withFiles(old: Chosen, files: Upload[]): Chosen {
  const actions = files.find(({ name }) => /\.npy$|actions.*\.npz$/i.test(name));
  const body = files.find((file) => file !== actions && /\.npz$/i.test(file.name));
  if (!body && !actions) return { creature: files[0] };
  const task = /^[a-z]+-v\d+/i.exec((body ?? actions)?.name ?? "")?.[0] ?? old.task;
  return { body: body ?? old.body, actions: actions ?? (old.body ? undefined : old.actions), task };
}

function requestOf({ creature, body, actions, task }: Chosen) {
  if (creature) return { path: "evaluate", body: blobOf(creature.content), name: creature.name };
  if (!body || !actions || !task) return undefined;
  const parts = { task, body: body.content, actions: actions.content };
  return { path: "replay", body: JSON.stringify(parts), name: body.name };
}

export function EvaluatePage() {
  const [chosen, edit] = useDraft<Chosen>("files to try", {});
  const request = useMemo(() => requestOf(chosen), [chosen]);
  const trial = useAnswer<Trial>(request?.path ?? null, { body: request?.body });
  const isRecording = !!(chosen.body ?? chosen.actions);
  const schema = useAnswer<Schema>(isRecording ? "schema" : null).data;
  const tasks = schema?.keys.find(({ path }) => path === "evolution.task")?.choices ?? [];
  const roles = (["creature", "body", "actions"] as const).filter((role) => chosen[role]);
  const tools = (
    <>
      <label class="muted" for="creature-file">
        Creature file
      </label>
      <FileInput
        id="creature-file"
        multiple
        chosen={roles.map((role) => chosen[role]?.name ?? "")}
        onChoose={(files) => edit((old) => withFiles(old, files))}
        onRemove={(name) =>
          edit((old) => ({
            ...old,
            [roles.find((role) => old[role]?.name === name) ?? ""]: undefined,
          }))
        }
      />
      {isRecording && (
        <Select
          label="Task"
          value={chosen.task}
          options={[[undefined, "not set"], ...tasks.map((task) => [task, task] as const)]}
          onChange={(task) => edit((old) => ({ ...old, task }))}
        />
      )}
    </>
  );
  const note = isRecording
    ? "The body follows the actions in the task as Evolution Gym has it. These files hold no world, rules or random draws."
    : "A trial without noise, in the task, world and rules or on the terrain that the creature's file gives. A score in the file is ignored.";
  return (
    <>
      <div class="heading">
        <h1>Try a creature</h1>
      </div>
      <Card title="Trial" note={note} tools={tools}>
        {request ? (
          <Loaded answer={trial} what={request.name}>
            {(data) => {
              const isFitness = !isRecording && !data.is_one_of_many;
              return (
                <Player
                  lanes={[{ title: request.name, trial: data, isFitness, flags: data.flags }]}
                />
              );
            }}
          </Loaded>
        ) : isRecording ? (
          <Empty
            title={`Now choose ${!chosen.body ? "its robot.npz" : !chosen.actions ? "its actions.npy" : "a task"}`}
          >
            A robot.npz holds only a body, and an actions.npy what its muscles do in one task.
          </Empty>
        ) : (
          <Empty title="Choose a creature file">
            Each result folder has some in <code>champions/</code>. A robot.npz with its actions.npy
            will do too.
          </Empty>
        )}
      </Card>
    </>
  );
}
