import { useMemo, useRef } from "preact/hooks";
import { type ApiError, post } from "../api/client";
import type { Checked, Fault, Job } from "../api/types";
import type { Content, Upload } from "../api/upload";
import { useAction } from "../api/use-action";
import { type Answer, useAnswer } from "../api/use-answer";
import { saveText } from "../ui/files";

export interface Submission {
  /** Of the experiment as it is or, for the moment until that has been checked, as it was. */
  checked?: Checked;
  /** What is wrong with the experiment. */
  fault?: Fault;
  /** What keeps deme from answering. */
  obstacle?: ApiError;
  starting: boolean;
  start: () => void;
  save: () => void;
}

const TYPING_PAUSE_MS = 300;

/** Has deme check an experiment as it is typed, and starts or saves it when asked. */
export function useSubmission(
  experiment: Content,
  uploads: Upload[],
  fileName?: string,
): Submission {
  const request = useMemo(() => {
    const files = Object.fromEntries(uploads.map(({ name, content }) => [name, content]));
    // The request's id makes one job of a start that is sent twice.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    return JSON.stringify({ experiment, files, file_name: fileName, request_id: id });
  }, [experiment, uploads, fileName]);

  const answer = useAnswer<Checked>(experiment ? "check" : null, {
    body: request,
    delay: TYPING_PAUSE_MS,
  });
  const latest = useRef<Answer<Checked>>({});
  if (answer.data || answer.error || !experiment) latest.current = answer;
  const [starting, saving] = [useAction(request), useAction(request)];
  const error = starting.error ?? saving.error ?? latest.current.error;

  const start = async () => {
    try {
      location.hash = `#/jobs/${(await post<Job>("jobs", request)).id}`;
    } finally {
      setTimeout(() => document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus());
    }
  };
  // The last check may be of what stood there before the last key was pressed.
  const save = async () =>
    saveText("experiment.yaml", "application/yaml", (await post<Checked>("check", request)).yaml);
  return {
    checked: error ? undefined : latest.current.data,
    fault: error?.passing ? undefined : error?.fault,
    obstacle: error?.passing ? error : undefined,
    starting: starting.busy,
    start: () => starting.run(start),
    save: () => saving.run(save),
  };
}
