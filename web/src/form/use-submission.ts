import { useMemo, useRef } from "preact/hooks";
import { type ApiError, post } from "../api/client";
import type { Checked, Fault, Job } from "../api/types";
import { type Content, sentName, type Upload } from "../api/upload";
import { type Setback, useAction } from "../api/use-action";
import { type Answer, useAnswer } from "../api/use-answer";
import { useDraft } from "../ui/draft";
import { saveText } from "../ui/files";

export interface Submission {
  /** Of the experiment as it is or, for the moment until that has been checked, as it was. */
  checked?: Checked;
  /** What is wrong with the experiment. */
  fault?: Fault;
  /** What keeps deme from checking it. */
  obstacle?: ApiError;
  /** Of starting or saving, unless that is the experiment's fault. */
  setback?: Setback;
  starting: boolean;
  start: () => void;
  save: () => void;
}

interface Options {
  fileName?: string;
  /** Has deme drop the model's keys that have no effect, which a form then hides. */
  isForm?: boolean;
  onStarted?: () => void;
}

const TYPING_PAUSE_MS = 300;

/** FNV-1a. The browser's own hashes are not there without TLS. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** Has deme check an experiment as it is typed, and starts or saves it when asked. */
export function useSubmission(
  experiment: Content,
  uploads: Upload[],
  options: Options,
): Submission {
  const { fileName, isForm, onStarted } = options;
  const { request, body } = useMemo(() => {
    const files = Object.fromEntries(uploads.map((file) => [sentName(file), file.content]));
    const parts = { experiment, files, file_name: fileName, is_form: isForm };
    return { request: parts, body: JSON.stringify(parts) };
  }, [experiment, uploads, fileName, isForm]);

  const answer = useAnswer<Checked>(experiment ? "check" : null, { body, delay: TYPING_PAUSE_MS });
  const latest = useRef<Answer<Checked>>({});
  if (answer.data || answer.error || !experiment) latest.current = answer;
  const [starting, saving] = [useAction(experiment), useAction(body)];
  const setback = starting.setback ?? saving.setback;

  // Until a start is confirmed, even over a reload, the same experiment has the same id and so
  // makes one job.
  const [unconfirmed, setUnconfirmed] = useDraft("unconfirmed start", "");
  const start = async () => {
    const attempt = unconfirmed || crypto.getRandomValues(new Uint32Array(4)).join("-");
    setUnconfirmed(() => attempt);
    const id = `${attempt}-${hashOf(JSON.stringify([experiment, uploads.map(({ content }) => content)]))}`;
    try {
      const job = await post<Job>("jobs", JSON.stringify({ ...request, request_id: id }));
      setUnconfirmed(() => "");
      onStarted?.();
      location.hash = `#/jobs/${job.id}`;
    } finally {
      setTimeout(() => document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus());
    }
  };
  // The last check may be of what stood there before the last key was pressed.
  const save = async () =>
    saveText("experiment.yaml", "application/yaml", (await post<Checked>("check", body)).yaml);
  const refusal = latest.current.error;
  return {
    checked: latest.current.data,
    fault: refusal?.passing ? undefined : refusal?.fault,
    obstacle: refusal?.passing ? refusal : undefined,
    setback: setback?.error.fault.key ? undefined : setback,
    starting: starting.busy,
    start: () => starting.run("Start", start),
    save: () => saving.run("Saving", save),
  };
}
