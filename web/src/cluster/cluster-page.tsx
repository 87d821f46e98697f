import { useState } from "preact/hooks";
import type { Job, Worker } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, Switch } from "../ui/controls";
import { counted } from "../ui/format";
import { setQuery } from "../ui/route";
import { Loaded } from "../ui/states";
import { JobFilters, JobTable } from "./job-list";
import { WorkerTable } from "./worker-list";

const POLL_MS = 1000;

export function ClusterPage({ query }: { query: URLSearchParams }) {
  const [changes, setChanges] = useState(0);
  const all = query.get("workers") === "all";
  const jobs = useAnswer<{ jobs: Job[] }>("jobs?brief", { every: POLL_MS, stamp: changes });
  const workers = useAnswer<{ workers: Worker[] }>(all ? "workers?all" : "workers", {
    every: POLL_MS,
  });
  const working = workers.data?.workers.filter((worker) => !worker.departed) ?? [];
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
      <Card
        title="Jobs"
        tools={jobs.data?.jobs.length ? <JobFilters jobs={jobs.data.jobs} query={query} /> : null}
      >
        <Loaded answer={jobs} what="the jobs">
          {(data) => (
            <JobTable jobs={data.jobs} query={query} onChange={() => setChanges(changes + 1)} />
          )}
        </Loaded>
      </Card>
      <Card
        title="Workers"
        tools={
          <Switch
            label="Which workers"
            value={all}
            options={[
              [false, "Connected"],
              [true, "With departed"],
            ]}
            onChange={(chosen) => setQuery({ workers: chosen ? "all" : null })}
          />
        }
      >
        <Loaded answer={workers} what="the workers">
          {(data) => <WorkerTable workers={data.workers} />}
        </Loaded>
      </Card>
    </>
  );
}
