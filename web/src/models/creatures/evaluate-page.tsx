import { useMemo } from "preact/hooks";
import { blobOf, type Upload } from "../../api/upload";
import { useAnswer } from "../../api/use-answer";
import { Card } from "../../ui/controls";
import { useDraft } from "../../ui/draft";
import { FileInput } from "../../ui/files";
import { Empty, Loaded } from "../../ui/states";
import { Player } from "./player";
import type { Trial } from "./types";

export function EvaluatePage() {
  const [file, choose] = useDraft<Upload | null>("creature to try", null);
  const body = useMemo(() => (file ? blobOf(file.content) : undefined), [file]);
  const trial = useAnswer<Trial>(body ? "evaluate" : null, { body });
  const chooser = (
    <div class="inline">
      <label for="creature-file">Creature file</label>
      <FileInput id="creature-file" onChoose={([chosen]) => choose(() => chosen)} />
    </div>
  );
  return (
    <>
      <div class="heading">
        <h1>Try a creature</h1>
      </div>
      <Card
        title="Trial"
        note="A trial without noise, in the task, world and rules or on the terrain that the creature's file gives. A score in the file is ignored."
        tools={chooser}
      >
        {file ? (
          <Loaded answer={trial} what={file.name}>
            {(data) => (
              <Player
                lanes={[
                  {
                    title: file.name,
                    trial: data,
                    isFitness: !data.is_one_of_many,
                    flags: data.flags,
                  },
                ]}
              />
            )}
          </Loaded>
        ) : (
          <Empty title="Choose a creature file">
            Each result folder has some in <code>champions/</code>.
          </Empty>
        )}
      </Card>
    </>
  );
}
