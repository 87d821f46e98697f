import type { Job, WorkerShare } from "../api/types";
import { Card } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { counted, duration, moment, number, percent } from "../ui/format";

const COLUMNS: Column<WorkerShare>[] = [
  { title: "Worker", cell: (worker) => worker.name ?? "All others" },
  { title: "Share", cell: (worker) => percent(worker.share), numeric: true },
  { title: "CPU time", cell: (worker) => duration(worker.cpu_seconds), numeric: true },
  { title: "Busy time", cell: (worker) => duration(worker.busy_seconds), numeric: true },
  { title: "Tasks", cell: (worker) => number(worker.tasks_done), numeric: true },
];

/** Which machines did a job's work. */
export function Usage({ job }: { job: Job }) {
  const facts = [
    `Submitted ${moment(job.submitted)}`,
    job.finished && `finished ${moment(job.finished)}`,
    `CPU time ${duration(job.cpu_seconds)}`,
    job.retries > 0 && `${counted(job.retries, "task")} tried again`,
  ];
  return (
    <Card
      title="Work done"
      note={facts.filter(Boolean).join(" · ")}
      tools={<a href={`#/events?job=${job.id}`}>History</a>}
    >
      {job.workers.length > 0 && (
        <DataTable label="Shares of workers" columns={COLUMNS} rows={job.workers} />
      )}
    </Card>
  );
}
