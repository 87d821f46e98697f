import { useMemo, useRef } from "preact/hooks";
import { blobOf, type Content, type Upload } from "../api/upload";
import { useAnswer } from "../api/use-answer";
import { Card } from "../ui/controls";
import { useDraft } from "../ui/draft";
import { FileInput } from "../ui/files";
import { NamedFiles } from "./named-files";
import { StartBar } from "./start-bar";
import { useSubmission } from "./use-submission";

interface Draft {
  /** Of the file that was opened. It is the job's name unless the file gives one. */
  name?: string;
  /** The file's bytes until they are edited. */
  content: Content;
  uploads: Upload[];
}

const BLANK: Draft = { content: "", uploads: [] };

/** What deme's reader makes of a file that is not plain UTF-8. Empty if it refuses the file. */
function useText(content: Content): string {
  const isPlain = typeof content === "string" && !/^\ufeff|\0/.test(content);
  const body = useMemo(() => (isPlain ? undefined : blobOf(content)), [content, isPlain]);
  const decoded = useAnswer<{ text: string }>(body ? "text" : null, { body });
  return isPlain ? content : (decoded.data?.text ?? "");
}

export function FileForm() {
  const [draft, edit] = useDraft("file form", BLANK);
  const submission = useSubmission(draft.content, draft.uploads, {
    fileName: draft.name,
    onStarted: () => edit((old) => ({ ...old, uploads: [] })),
  });
  /** Another experiment may mean other files by the same names. */
  const replace = (next: Partial<Draft>) =>
    edit((old) => ({ ...(old.content ? BLANK : old), ...next }));
  const isReplaced = useRef(false);
  const { fault } = submission;
  return (
    <>
      <Card title="Experiment file" note="YAML or JSON, as for deme submit.">
        <div class="stack">
          <div class="fields">
            <div class="field">
              <label for="experiment-file">Open a file</label>
              <FileInput
                id="experiment-file"
                chosen={draft.name ? [draft.name] : []}
                onChoose={([file]) => replace(file)}
                onRemove={() => replace({})}
              />
            </div>
            <NamedFiles
              uploads={draft.uploads}
              submission={submission}
              onChange={(change) => edit((old) => ({ ...old, uploads: change(old.uploads) }))}
            />
          </div>
          <textarea
            aria-label="Text of the experiment"
            aria-invalid={!!fault}
            rows={18}
            spellcheck={false}
            placeholder="Open a file, or type or paste an experiment here."
            value={useText(draft.content)}
            onBeforeInput={({ currentTarget: { value, selectionStart, selectionEnd } }) => {
              isReplaced.current = selectionEnd - selectionStart === value.length;
            }}
            onInput={({ currentTarget: { value: content } }) =>
              isReplaced.current ? replace({ content }) : edit((old) => ({ ...old, content }))
            }
          />
        </div>
      </Card>
      <StartBar submission={submission} onReset={() => edit(() => BLANK)} />
    </>
  );
}
