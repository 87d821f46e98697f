import { useRef } from "preact/hooks";
import type { Worker } from "../api/types";
import { type Column, DataTable } from "../ui/data-table";
import { duration, fixed, moment, number, percent } from "../ui/format";
import { Empty } from "../ui/states";

/** Throughput is taken over this many answers. */
const WINDOW = 10;

export function WorkerTable({ workers }: { workers: Worker[] }) {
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
    if (worker.departed) return NaN;
    return old && old.connected_seconds < worker.connected_seconds && old[count] <= worker[count]
      ? (worker[count] - old[count]) / (worker.connected_seconds - old.connected_seconds)
      : worker[count] / worker.connected_seconds;
  };
  const stateOf = (worker: Worker) =>
    worker.shut_out ? (
      <span class="fault wrap">Shut out: {worker.shut_out}</span>
    ) : worker.departed ? (
      `Departed ${worker.last_seen ? moment(worker.last_seen) : ""}`
    ) : worker.tasks_held ? (
      "Working"
    ) : (
      "Idle"
    );
  const columns: Column<Worker>[] = [
    {
      title: "Name",
      cell: (worker) => (
        <>
          {worker.name}
          <small>
            {[worker.instruction_set, worker.program_version].filter(Boolean).join(" · ")}
          </small>
        </>
      ),
    },
    { title: "State", cell: stateOf },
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
    { title: "Busy time", cell: (worker) => duration(worker.busy_seconds), numeric: true },
    {
      title: "CPU time",
      cell: (worker) => (
        <>
          {duration(worker.cpu_seconds)}
          {worker.busy_seconds >= 1 && (
            <small>{percent(worker.cpu_seconds / worker.busy_seconds)} of busy time</small>
          )}
        </>
      ),
      numeric: true,
    },
    { title: "Connected", cell: (worker) => duration(worker.connected_seconds), numeric: true },
  ];
  return <DataTable label="List of workers" columns={columns} rows={workers} />;
}
