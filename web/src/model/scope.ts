import type { Refresh } from "../api/use-answer";

/** What the parts of a job's page need in order to ask about it. */
export interface Scope {
  /** Of the job or one of its conditions, in the API. */
  path: string;
  refresh: Refresh;
  /** Whether more results are on their way. */
  live: boolean;
  query: URLSearchParams;
}
