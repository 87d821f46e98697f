import { useRef, useState } from "preact/hooks";
import type { Job, Worker } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, Pager, pageStart } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { counted, duration, fixed, number, percent, sentence } from "../ui/format";
import { setQuery } from "../ui/route";
import { Empty, Loaded } from "../ui/states";
import { JobActions, Progress, rateOf, StateBadge, timeOf, titleOf } from "./job-status";

const POLL_MS = 1000;
const PAGE_SIZE = 25;
/** Throughput is taken over this many answers. */
const WINDOW = 10;

function JobTable(props: { jobs: Job[]; page: string | null; onChange: () => void }) {
  const { jobs, onChange } = props;
  const first = pageStart(props.page, PAGE_SIZE, jobs.length);
  if (jobs.length === 0) {
    return (
      <Empty title="No jobs yet">
        <a href="#/new">Start an experiment</a> here, or run <code>deme submit FILE</code>.
      </Empty>
    );
  }
  const columns: Column<Job>[] = [
    { title: "Job", cell: (job) => job.id, numeric: true },
    {
      title: "Name",
      cell: (job) => (
        <div class="wrap name">
          <a href={`#/jobs/${job.id}`}>{titleOf(job)}</a>
          <small>
            {[sentence(job.model), job.reason, job.suspect && `Suspect: ${job.suspect}`]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
      ),
    },
    { title: "State", cell: (job) => <StateBadge state={job.state} /> },
    { title: "Progress", cell: (job) => <Progress job={job} /> },
    { title: "Rate", cell: rateOf, numeric: true },
    { title: "Time", cell: timeOf, numeric: true },
    {
      title: "Actions",
      cell: (job) => <JobActions job={job} onChange={onChange} />,
      numeric: true,
    },
  ];
  const rows = [...jobs].reverse().slice(first, first + PAGE_SIZE);
  return (
    <>
      <DataTable label="List of jobs" columns={columns} rows={rows} rowKey={(job) => job.id} />
      <Pager
        first={first}
        size={PAGE_SIZE}
        total={jobs.length}
        onChange={(page) => setQuery({ page })}
      />
    </>
  );
}

function WorkerTable({ workers }: { workers: Worker[] }) {
  const history = useRef<Worker[][]>([]);
  if (history.current.at(-1) !== workers)
    history.current = [...history.current, workers].slice(-WINDOW);
  if (workers.length === 0) {
    return (
      <Empty title="No workers are connected">
        Jobs wait until one joins. Start one with <code>deme worker</code>.
      </Empty>
    );
  }

  const before = new Map(history.current[0]?.map((worker) => [worker.name, worker]));
  const perSecond = (worker: Worker, count: "tasks_done" | "busy_seconds") => {
    const old = before.get(worker.name);
    return old && old.connected_seconds < worker.connected_seconds && old[count] <= worker[count]
      ? (worker[count] - old[count]) / (worker.connected_seconds - old.connected_seconds)
      : worker[count] / worker.connected_seconds;
  };
  const stateOf = (worker: Worker) =>
    worker.shut_out ? (
      <span class="fault wrap">Shut out: {worker.shut_out}</span>
    ) : worker.tasks_held ? (
      "Working"
    ) : (
      "Idle"
    );
  const columns: Column<Worker>[] = [
    { title: "Name", cell: (worker) => worker.name },
    { title: "State", cell: stateOf },
    { title: "Instruction set", cell: (worker) => worker.instruction_set },
    { title: "Version", cell: (worker) => worker.program_version },
    { title: "Threads", cell: (worker) => worker.threads, numeric: true },
    {
      title: "Busy",
      cell: (worker) => percent(Math.min(1, perSecond(worker, "busy_seconds") / worker.threads)),
      numeric: true,
    },
    {
      title: "Tasks/s",
      cell: (worker) => fixed(perSecond(worker, "tasks_done"), 1),
      numeric: true,
    },
    { title: "Tasks done", cell: (worker) => number(worker.tasks_done), numeric: true },
    { title: "Failures", cell: (worker) => number(worker.tasks_failed), numeric: true },
    { title: "Connected", cell: (worker) => duration(worker.connected_seconds), numeric: true },
  ];
  return <DataTable label="List of workers" columns={columns} rows={workers} />;
}

export function ClusterPage({ query }: { query: URLSearchParams }) {
  const [changes, setChanges] = useState(0);
  const jobs = useAnswer<{ jobs: Job[] }>("jobs", { every: POLL_MS, stamp: changes });
  const workers = useAnswer<{ workers: Worker[] }>("workers", { every: POLL_MS });
  const working = workers.data?.workers.filter((worker) => !worker.shut_out) ?? [];
  const threads = working.reduce((sum, worker) => sum + worker.threads, 0);
  return (
    <>
      <div class="heading">
        <div>
          <h1>Cluster</h1>
          <p class="muted">
            {counted(working.length, "worker")} with {counted(threads, "thread")}
          </p>
        </div>
      </div>
      <Card title="Jobs">
        <Loaded answer={jobs} what="the jobs">
          {(data) => (
            <JobTable
              jobs={data.jobs}
              page={query.get("page")}
              onChange={() => setChanges(changes + 1)}
            />
          )}
        </Loaded>
      </Card>
      <Card title="Workers">
        <Loaded answer={workers} what="the workers">
          {(data) => <WorkerTable workers={data.workers} />}
        </Loaded>
      </Card>
    </>
  );
}
