import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Job } from "../api/types";

/** Who has signed in with personal credentials. Anybody else controls all jobs. */
export const Person = createContext<string | null>(null);

export function useMayControl(job: Job): boolean {
  const person = useContext(Person);
  return person === null || (job.personal && job.owner === person);
}

/** In brackets if it is only a login, as on the terminal. */
export const ownerOf = (job: Job): string =>
  job.owner === null ? "" : job.personal ? job.owner : `(${job.owner})`;
