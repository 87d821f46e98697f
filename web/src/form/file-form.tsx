import { useMemo } from "preact/hooks";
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
  const submission = useSubmission(draft.content, draft.uploads, draft.name);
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
                onChoose={([file]) => edit((old) => ({ ...old, ...file }))}
                onRemove={() => edit(({ uploads }) => ({ ...BLANK, uploads }))}
              />
            </div>
            <NamedFiles
              uploads={draft.uploads}
              missing={fault?.missing_file}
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
            onInput={({ currentTarget: { value } }) => edit((old) => ({ ...old, content: value }))}
          />
        </div>
      </Card>
      <StartBar submission={submission} onReset={() => edit(() => BLANK)} />
    </>
  );
}
