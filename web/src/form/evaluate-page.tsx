import { useState } from "preact/hooks";
import { asApiError, post } from "../api/client";
import type { Trial } from "../api/types";
import type { Answer } from "../api/use-answer";
import { Player } from "../creatures/player";
import { Card, FileInput, type Upload } from "../ui/controls";
import { Empty, Loaded } from "../ui/states";

export function EvaluatePage() {
  const [tried, setTried] = useState<Answer<Trial> & { name: string }>();
  const evaluate = ([file]: Upload[]) => {
    if (!file) return;
    const { name, text } = file;
    setTried({ name });
    post<Trial>("evaluate", text).then(
      (data) => setTried({ name, data }),
      (error: unknown) => setTried({ name, error: asApiError(error) }),
    );
  };
  const chooser = (
    <label class="inline">
      <span>Creature file</span>
      <FileInput id="creature-file" onChange={evaluate} />
    </label>
  );
  return (
    <>
      <div class="heading">
        <h1>Try a creature</h1>
      </div>
      <Card
        title="Trial"
        note="A fresh trial on the flat floor, with the default physics. A score in the file is ignored."
        tools={chooser}
      >
        {tried ? (
          <Loaded answer={tried} what={tried.name}>
            {(trial) => <Player lanes={[{ title: tried.name, trial }]} />}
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
