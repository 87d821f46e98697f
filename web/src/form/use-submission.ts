import { useEffect, useMemo, useState } from "preact/hooks";
import { asApiError, post } from "../api/client";
import type { Fault, Job } from "../api/types";
import type { Upload } from "../ui/controls";

export interface Checked {
  conditions: number;
  runs: number;
  yaml: string;
}

export interface Submission {
  checked?: Checked;
  fault?: Fault;
  starting: boolean;
  start: () => void;
}

const TYPING_PAUSE_MS = 300;

/** Has deme check an experiment as it is typed, and starts it when asked. */
export function useSubmission(experiment: string, uploads: Upload[]): Submission {
  const [verdict, setVerdict] = useState<Pick<Submission, "checked" | "fault">>({});
  const [starting, setStarting] = useState(false);
  // The request's id makes one job of a start that is sent twice.
  const body = useMemo(
    () =>
      JSON.stringify({
        experiment,
        files: Object.fromEntries(uploads.map(({ name, text }) => [name, text])),
        request_id: crypto.getRandomValues(new Uint32Array(4)).join("-"),
      }),
    [experiment, uploads],
  );

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      post<Checked>("check", body).then(
        (checked) => wanted && setVerdict({ checked }),
        (error: unknown) => wanted && setVerdict({ fault: asApiError(error).fault }),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [body]);

  const start = () => {
    setStarting(true);
    post<Job>("jobs", body).then(
      (job) => (location.hash = `#/jobs/${job.id}`),
      (error: unknown) => {
        setStarting(false);
        setVerdict({ fault: asApiError(error).fault });
        setTimeout(() => document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus());
      },
    );
  };
  return { ...verdict, starting, start };
}
