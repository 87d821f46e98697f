import { isAvailable } from "../api/client";
import type { Experiment } from "../api/types";
import type { Refresh } from "../api/use-answer";
import { setQuery } from "../ui/route";

/** What the parts of a job's page need in order to ask about it. */
export interface Scope {
  /** Of the job or one of its conditions, in the API. */
  path: string;
  /** The job's. */
  title: string;
  experiment: Experiment;
  /** The number of the condition that is shown. */
  condition: number;
  refresh: Refresh;
  /** Whether more results are on their way. */
  live: boolean;
  query: URLSearchParams;
}

/** Whether there is a page for a condition of the job at `path`. A report has only some. */
export const opens = (path: string, condition: number): boolean =>
  isAvailable(`${path}/conditions/${condition}`);

/** The sweep's chart stays as it is. All else in the address was about the last condition. */
export const chooseCondition = (condition: number, replicate: number | null = null): void =>
  setQuery({ condition, replicate }, { only: ["measure", "statistic", "across", "up"] });

/** The same from further up the page, where the change would not be seen. */
export function goToCondition(condition: number, replicate?: number): void {
  chooseCondition(condition, replicate);
  document.getElementById("condition")?.scrollIntoView();
}
