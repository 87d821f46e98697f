// The answers of /api/v1, which docs/dashboard.md describes. Each model's folder has its own.

export type Cell = number | string | null;

export interface Table {
  columns: string[];
  rows: (Cell[] | null)[];
}

export interface Server {
  mode: "coordinator" | "folder" | "report";
  program_version: string;
  /** Who has signed in with personal credentials. */
  person: string | null;
  can_sign_out: boolean;
}

export interface Job {
  id: number;
  name: string;
  model: string;
  state: "queued" | "running" | "paused" | "done" | "failed" | "cancelled" | "timed_out";
  done: number;
  total: number;
  unit: string;
  failed_runs: number;
  reason: string | null;
  suspect: string | null;
  priority: number;
  submitted: string;
  running_seconds: number;
  rate: number;
  owner: string | null;
  /** Otherwise the owner is only a login that a client has claimed. */
  personal: boolean;
  max_threads: number | null;
  finished: string | null;
  cpu_seconds: number;
  retries: number;
  workers: WorkerShare[];
}

export interface WorkerShare {
  /** Null for all beyond those that a job lists. */
  name: string | null;
  cpu_seconds: number;
  share: number;
  busy_seconds: number;
  tasks_done: number;
}

export interface ClusterEvent {
  id: number;
  time: string;
  kind: string;
  job: number | null;
  text: string;
}

export interface Worker {
  name: string;
  threads: number;
  instruction_set: string;
  program_version: string;
  connected_seconds: number;
  tasks_held: number;
  tasks_done: number;
  tasks_failed: number;
  busy_seconds: number;
  shut_out: string | null;
  cpu_seconds: number;
  departed: boolean;
  last_seen: string | null;
}

export interface Experiment {
  conditions: number;
  /** The most that there can be, if it stops early. */
  runs: number;
  stops_early?: boolean;
  runs_done?: number;
  is_sample: boolean;
  measures: string[];
  opening_measure?: string;
  tables: string[];
  yaml: string;
  json: string;
  /** In a report, if these two lack the contents of files or the folders of paths. */
  is_redacted?: boolean;
  /** The model's keys that no condition uses. */
  unused: string[];
  /** Of each key that is sampled or searched, the width of its range. */
  ranges: Record<string, number>;
  target?: Target;
}

/** Observed series, each with a value for every step. */
export interface Target {
  /** In the model's time. */
  steps: number[];
  series: Record<string, (number | null)[]>;
  /** What the data calls its times. */
  heading?: string;
  /** The data's time at which the model's is 0. With dates it is in milliseconds since 1970. */
  start: number;
  has_dates: boolean;
}

export interface Conditions {
  columns: string[];
  rows: string[][];
}

/** What some failures have in common. A cause of null stands for all that are not listed. */
export interface Cause {
  cause: string | null;
  count: number;
  /** Whether their texts differ, in numbers or in the name of a worker. */
  varies?: boolean;
  /** The first 13. */
  conditions?: number[];
  /** Of the first failure. */
  replicate?: number;
}

export interface Failures {
  runs: Cause[];
  /** Of searches. */
  candidates: Cause[];
}

/** A model may add to this. */
export interface Condition {
  columns: string[];
  cells: string[];
  replicates: number;
  runs: { counted: number; done: number; partial: number; failed: number };
  summary: Table;
  outcomes: Table;
  failures: Failures;
  /** Where the summary will not do: the course of each series that a target has. */
  fit?: Record<string, Table>;
}

export interface RunsPage extends Table {
  page_size: number;
}

export interface Sensitivity extends Table {
  /** Why samples were dropped, or why there are no indices. */
  note?: string | null;
}

export interface Checked {
  conditions: number;
  runs: number;
  stops_early: boolean;
  warnings: string[];
  yaml: string;
  /** Every key as the job would have it. */
  settings: Record<string, unknown>;
  unused: string[];
  /** By the name that an upload was sent under, the path that it stands for. */
  paths: Record<string, string>;
}

export interface Key {
  path: string;
  type: string;
  default: string;
  min: number | null;
  max: number | null;
  above: number | null;
  choices: string[];
  doc: string;
}

export interface Schema {
  keys: Key[];
  models: string[];
  /** Of the models that can run with no key given. */
  defaults: Record<string, Record<string, unknown>>;
  /** By model, the keys that have no effect with those defaults. */
  unused: Record<string, string[]>;
  /** The names of deme's environment variables that the server has. */
  variables: string[];
}

export interface Fault {
  error: string;
  line?: number;
  key?: string;
  cause?: string;
  /** As the experiment names it. */
  missing_file?: string;
}
