import { useState } from "preact/hooks";
import { post } from "../api/client";
import type { Job } from "../api/types";
import { useAction } from "../api/use-action";
import { once, Stepper } from "../ui/controls";
import { duration, number, sentence, toDigits } from "../ui/format";
import { useMayControl } from "./person";

export const isActive = (job: Job): boolean => job.state === "queued" || job.state === "running";

/** A name may be empty, or have nothing that shows. */
export const titleOf = (job: Job): string =>
  /[\p{L}\p{N}\p{P}\p{S}]/u.test(job.name) ? job.name : `Job ${job.id}`;

const SIGNS: Record<Job["state"], string> = {
  queued: "○",
  running: "●",
  paused: "‖",
  done: "✓",
  failed: "✗",
  cancelled: "■",
  timed_out: "✗",
};

export const STATES = Object.keys(SIGNS);

export function StateBadge({ state }: { state: Job["state"] }) {
  return (
    <span class={`badge ${state}`}>
      <span aria-hidden="true">{SIGNS[state]}</span> {sentence(state)}
    </span>
  );
}

const isMoving = (job: Job): boolean => job.state === "running" && job.rate > 0;

export const rateOf = (job: Job): string =>
  isMoving(job) ? `${toDigits(job.rate, 3)} ${job.unit}/s` : "";

export function timeOf(job: Job): string {
  if (isMoving(job)) return `${duration((job.total - job.done) / job.rate)} left`;
  return !isActive(job) && job.running_seconds > 0 ? `ran ${duration(job.running_seconds)}` : "";
}

export function Progress({ job }: { job: Job }) {
  return (
    <div class="progress">
      <progress
        class={job.state}
        aria-label="Progress"
        max={job.total || 1}
        value={job.state === "done" ? job.total || 1 : job.done}
      />
      <span>
        {number(job.done)} of {number(job.total)} {job.unit}
      </span>
    </div>
  );
}

const HIGHEST_PRIORITY = 1000;

/** It can be changed for as long as it matters. */
export function Priority({ job, onChange }: { job: Job; onChange: () => void }) {
  const { run, error } = useAction(job.priority);
  const mayChange = useMayControl(job) && (isActive(job) || job.state === "paused");
  if (!mayChange) return <>{job.priority}</>;
  const change = (priority: number) =>
    run(() => post(`jobs/${job.id}/priority`, JSON.stringify({ priority })).then(onChange));
  return (
    <div class="priority">
      <Stepper
        label={`Priority of job ${job.id}`}
        unlabelled
        value={job.priority}
        min={1}
        max={HIGHEST_PRIORITY}
        onChange={change}
      />
      {error && (
        <span class="fault wrap" role="alert">
          {error.message}
        </span>
      )}
    </div>
  );
}

export function JobActions({ job, onChange }: { job: Job; onChange: () => void }) {
  const [askedToCancel, setAskedToCancel] = useState(false);
  const { run, busy, error } = useAction(job.state);
  const act = (action: string) =>
    once(() => {
      setAskedToCancel(false);
      run(() => post(`jobs/${job.id}/${action}`).then(onChange));
    });
  if (!useMayControl(job) || (job.state === "done" && !job.suspect)) return null;
  const mayCancel = isActive(job) || job.state === "paused";
  const confirming = askedToCancel && mayCancel;
  return (
    <div class="tools" aria-busy={busy}>
      {error && (
        <span class="fault" role="alert">
          {error.message}
        </span>
      )}
      {confirming ? (
        <button onClick={once(() => setAskedToCancel(false))}>Keep</button>
      ) : (
        <button onClick={act(isActive(job) ? "pause" : "resume")}>
          {isActive(job) ? "Pause" : "Resume"}
        </button>
      )}
      {mayCancel && (
        <button
          class={confirming ? "danger" : ""}
          onClick={confirming ? act("cancel") : once(() => setAskedToCancel(true))}
        >
          {confirming ? "Yes, cancel" : "Cancel"}
        </button>
      )}
    </div>
  );
}
