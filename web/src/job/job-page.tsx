import { useEffect, useState } from "preact/hooks";
import { urlOf } from "../api/client";
import type { Experiment, Job, Server } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { isActive, JobActions, Progress, rateOf, StateBadge, timeOf } from "../cluster/job-status";
import { Card, saveText } from "../ui/controls";
import { counted, sentence } from "../ui/format";
import { indexIn } from "../ui/route";
import { Loaded, Notice } from "../ui/states";
import { ConditionSection } from "./condition";
import type { Scope } from "./scope";
import { Sensitivity } from "./sensitivity";
import { Sweep } from "./sweep";

const STATUS_MS = 1000;
const RESULTS_MS = 1500;

function Downloads({ path, tables }: { path: string; tables: string[] }) {
  const files = ["report.html", ...tables.map((table) => `tables/${table}.csv`)];
  return (
    <details class="menu">
      <summary>Download</summary>
      <div>
        {files.map((file) => (
          <a key={file} href={urlOf(`${path}/${file}`)} download>
            {file.replace("tables/", "")}
          </a>
        ))}
      </div>
    </details>
  );
}

function Settings({ experiment }: { experiment: Experiment }) {
  const save = () => saveText("experiment.yaml", "application/yaml", experiment.yaml);
  return (
    <Card
      title="Settings"
      note="This file runs the experiment again."
      tools={<button onClick={save}>↓ experiment.yaml</button>}
    >
      <pre tabIndex={0}>{experiment.yaml}</pre>
      <details>
        <summary>With every default</summary>
        <pre tabIndex={0}>{experiment.json}</pre>
      </details>
    </Card>
  );
}

function Notices({ job, live }: { job: Job; live: boolean }) {
  const failed = job.state === "failed" || job.state === "timed_out";
  return (
    <>
      {job.suspect && <Notice kind="warning">These results are suspect: {job.suspect}</Notice>}
      {job.state !== "done" && (!live || job.reason) && (
        <Notice kind={failed ? "error" : "note"}>
          {!live && "These results are partial. "}
          {job.reason && sentence(job.reason.charAt(0)) + job.reason.slice(1)}
        </Notice>
      )}
    </>
  );
}

function JobView(props: {
  job: Job;
  mode: Server["mode"];
  query: URLSearchParams;
  onChange: () => void;
}) {
  const { job, mode, query, onChange } = props;
  const path = `jobs/${job.id}`;
  const live = mode === "coordinator" && isActive(job);
  const refresh = live
    ? { every: RESULTS_MS }
    : { stamp: `${job.state} ${job.done} ${job.running_seconds}` };
  const scope: Scope = { path, refresh, live, query };
  const experiment = useAnswer<Experiment>(`${path}/experiment`, {
    stamp: `${job.state} ${job.total}`,
  });
  useEffect(() => {
    document.title = `${job.name} · deme`;
    return () => void (document.title = "deme");
  }, [job.name]);

  const size = experiment.data && [
    counted(experiment.data.conditions, "condition"),
    counted(experiment.data.runs, "run"),
  ];
  const facts = [
    mode === "coordinator" && `Job ${job.id}`,
    sentence(job.model),
    ...(size ?? []),
    rateOf(job),
    timeOf(job),
    job.failed_runs > 0 && counted(job.failed_runs, "failed run"),
  ];
  return (
    <>
      <div class="heading">
        <div>
          <div class="title">
            <h1>{job.name}</h1>
            <StateBadge state={job.state} />
          </div>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <div class="tools">
          {job.state !== "done" && <Progress job={job} />}
          {mode === "coordinator" && <JobActions job={job} onChange={onChange} />}
          {mode !== "report" && experiment.data && (
            <Downloads path={path} tables={experiment.data.tables} />
          )}
        </div>
      </div>
      <Notices job={job} live={live} />
      <Loaded answer={experiment} what="the experiment">
        {(data) => {
          const condition = indexIn(query, "condition", data.conditions) ?? 0;
          return (
            <>
              {data.tables.includes("sensitivity") && <Sensitivity scope={scope} />}
              {data.conditions > 1 && (
                <Sweep scope={scope} experiment={data} condition={condition} />
              )}
              <ConditionSection scope={scope} condition={condition} conditions={data.conditions} />
              <Settings experiment={data} />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

export function JobPage({
  id,
  mode,
  query,
}: {
  id: string;
  mode: Server["mode"];
  query: URLSearchParams;
}) {
  const [changes, setChanges] = useState(0);
  const job = useAnswer<Job>(`jobs/${id}`, {
    every: mode === "report" ? undefined : STATUS_MS,
    stamp: changes,
  });
  return (
    <Loaded answer={job} what={`job ${id}`}>
      {(data) => (
        <JobView job={data} mode={mode} query={query} onChange={() => setChanges(changes + 1)} />
      )}
    </Loaded>
  );
}
