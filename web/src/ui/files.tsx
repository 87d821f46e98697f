import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { getBlob, urlOf } from "../api/client";
import { type Upload, uploadOf } from "../api/upload";
import { useAction } from "../api/use-action";
import { once } from "./controls";
import { SetbackText } from "./states";

/** A request holds no more than this, so a larger file is not even read. */
const MAX_FILE_MB = 8;

async function read(file: File): Promise<Upload> {
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new Error(`${file.name} has over ${MAX_FILE_MB} MB; use it on the command line`);
  }
  return uploadOf(file);
}

/** A button that reads files, and the names of those that are in use. */
export function FileInput(props: {
  id: string;
  multiple?: boolean;
  chosen?: string[];
  onChoose: (files: [Upload, ...Upload[]]) => void;
  onRemove?: (name: string) => void;
}) {
  const { id, multiple, chosen = [], onChoose, onRemove } = props;
  const [error, setError] = useState("");
  const take = async (input: HTMLInputElement) => {
    const reading = Promise.all([...(input.files ?? [])].map(read));
    // Otherwise the browser would say nothing when the same file, corrected, is chosen again.
    input.value = "";
    setError("");
    try {
      const [first, ...rest] = await reading;
      if (first) onChoose([first, ...rest]);
    } catch (thrown) {
      setError((thrown as Error).message);
    }
  };
  return (
    <div class="tools">
      <span class="button file">
        <span aria-hidden="true">{multiple ? "Choose files…" : "Choose a file…"}</span>
        <input
          id={id}
          type="file"
          title=""
          multiple={multiple}
          onChange={(event) => void take(event.currentTarget)}
        />
      </span>
      {chosen.map((name) => (
        <button
          key={name}
          class="chip"
          aria-label={`Remove ${name}`}
          onClick={once(() => onRemove?.(name))}
        >
          {name} ×
        </button>
      ))}
      {error && (
        <span class="fault" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

function save(name: string, blob: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const saveText = (name: string, type: string, text: string): void =>
  save(name, new Blob([text], { type }));

/**
 * A link that saves the API's answer at `path`. The page fetches it, so that it can show an error,
 * and because a browser may cancel its own download from a server whose certificate it distrusts.
 * Without TLS, a `large` file is left to the browser, which streams it to disk.
 */
export function Download(props: {
  path: string;
  name: string;
  large?: boolean;
  class?: string;
  onSaved?: () => void;
  children: ComponentChildren;
}) {
  const { path, name, large, onSaved, children } = props;
  const { run, busy, setback } = useAction(path);
  const click = (event: MouseEvent) => {
    if (large && location.protocol === "http:" && event.detail < 2) return onSaved?.();
    event.preventDefault();
    if (event.detail > 1) return;
    run("The download", async () => {
      save(name, await getBlob(path));
      onSaved?.();
    });
  };
  return (
    <>
      <a class={props.class} href={urlOf(path)} download={name} aria-busy={busy} onClick={click}>
        {children}
      </a>
      <SetbackText setback={setback} />
    </>
  );
}
