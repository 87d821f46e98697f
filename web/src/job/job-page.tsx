import { useEffect, useState } from "preact/hooks";
import type { Experiment, Job, Server } from "../api/types";
import { useAnswer } from "../api/use-answer";
import {
  isActive,
  JobActions,
  Progress,
  rateOf,
  StateBadge,
  timeOf,
  titleOf,
} from "../cluster/job-status";
import { ownerOf } from "../cluster/person";
import { useModel } from "../model/model";
import type { Scope } from "../model/scope";
import { Menu } from "../ui/controls";
import { Download } from "../ui/files";
import { counted, runCount, sentence } from "../ui/format";
import { indexIn } from "../ui/route";
import { Loaded, Notice, Prose } from "../ui/states";
import { ConditionSection } from "./condition";
import { JobFailures } from "./failures";
import { Sensitivity } from "./sensitivity";
import { Settings } from "./settings";
import { Sweep } from "./sweep";
import { Usage } from "./usage";

const STATUS_MS = 1000;
const RESULTS_MS = 1500;

function Downloads({ path, tables }: { path: string; tables: string[] }) {
  const files = ["report.html", ...tables.map((table) => `tables/${table}.csv`)];
  return (
    <Menu title="Download">
      {(close) =>
        files.map((file) => {
          const name = file.replace("tables/", "");
          return (
            <Download
              key={name}
              path={`${path}/${file}`}
              name={name}
              large={name !== file}
              onSaved={close}
            >
              {name}
            </Download>
          );
        })
      }
    </Menu>
  );
}

/** Under a stop rule, only a finished job knows how many runs it has. */
const runsOf = (job: Job, { runs, runs_done, stops_early }: Experiment): string =>
  stops_early && job.state === "done"
    ? runCount(runs_done ?? job.done)
    : runCount(runs, stops_early);

function Notices({ job, live }: { job: Job; live: boolean }) {
  const failed = job.state === "failed" || job.state === "timed_out";
  // That reason names one run, and the page lists them all.
  const reason = job.reason?.replace(/^(\d+ runs? failed)[^]*/, "$1, as listed below.");
  return (
    <>
      {job.suspect && <Notice kind="warning">These results are suspect: {job.suspect}</Notice>}
      {job.state !== "done" && (!live || job.reason) && (
        <Notice kind={failed ? "error" : "note"}>
          {!live && "These results are partial. "}
          {reason && sentence(reason.charAt(0)) + reason.slice(1)}
        </Notice>
      )}
    </>
  );
}

/** What a report holds, and so what it leaves out. */
function Contents({ path }: { path: string }) {
  const note = useAnswer<{ note: string }>(`${path}/contents`).data?.note;
  return (
    <p class="muted">
      <Prose text={note ?? ""} />
    </p>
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
  const model = useModel(job.model);
  const experiment = useAnswer<Experiment>(`${path}/experiment`, {
    // A program's measures are known only from its runs.
    stamp: `${job.state} ${job.total} ${Math.ceil(Math.log2(job.done + 1))}`,
  });
  const title = titleOf(job);
  useEffect(() => {
    document.title = `${title} · deme`;
    return () => void (document.title = "deme");
  }, [title]);

  const size = experiment.data && [
    counted(experiment.data.conditions, "condition"),
    runsOf(job, experiment.data),
  ];
  const facts = [
    mode === "coordinator" && `Job ${job.id}`,
    mode === "coordinator" && ownerOf(job),
    sentence(job.model),
    ...(size ?? []),
    rateOf(job),
    timeOf(job),
    live && `priority ${job.priority}`,
    live && job.max_threads && `at most ${counted(job.max_threads, "thread")}`,
    job.failed_runs > 0 && counted(job.failed_runs, "failed run"),
  ];
  return (
    <>
      <div class="heading">
        <div>
          <div class="title">
            <h1>{title}</h1>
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
          const scope: Scope = { path, title, experiment: data, condition, refresh, live, query };
          // A search goes on past its failed candidates, which the job's status does not count.
          const mayHaveFailures = job.failed_runs > 0 || data.tables.includes("candidates");
          return (
            <>
              {data.tables.includes("sensitivity") && <Sensitivity scope={scope} />}
              {data.conditions > 1 && (
                <>
                  <Sweep scope={scope} model={model} />
                  {mayHaveFailures && <JobFailures scope={scope} />}
                  {model?.Overview && <model.Overview scope={scope} />}
                </>
              )}
              <ConditionSection scope={scope} model={model} />
              {mode === "coordinator" && <Usage job={job} />}
              <Settings experiment={data} />
              {mode === "report" && <Contents path={path} />}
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
