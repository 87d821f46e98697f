import { useState } from "preact/hooks";
import { asApiError, post } from "../api/client";
import type { Job } from "../api/types";
import { duration, number, sentence } from "../ui/format";

export const isActive = (job: Job): boolean => job.state === "queued" || job.state === "running";

const SIGNS: Record<Job["state"], string> = {
  queued: "○",
  running: "●",
  paused: "‖",
  done: "✓",
  failed: "✗",
  cancelled: "■",
  timed_out: "✗",
};

export function StateBadge({ state }: { state: Job["state"] }) {
  return (
    <span class={`badge ${state}`}>
      <span aria-hidden="true">{SIGNS[state]}</span> {sentence(state)}
    </span>
  );
}

const isMoving = (job: Job): boolean => job.state === "running" && job.rate > 0;

export const rateOf = (job: Job): string =>
  isMoving(job) ? `${number(Number(job.rate.toPrecision(3)))} ${job.unit}/s` : "";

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

export function JobActions({ job, onChange }: { job: Job; onChange: () => void }) {
  const [confirming, setConfirming] = useState(false);
  const [error, setError] = useState("");
  const act = (action: string) => () => {
    setConfirming(false);
    post(`jobs/${job.id}/${action}`).then(
      () => {
        setError("");
        onChange();
      },
      (thrown: unknown) => setError(asApiError(thrown).message),
    );
  };
  if (job.state === "done") return null;
  const mayCancel = isActive(job) || job.state === "paused";
  return (
    <div class="tools">
      {error && (
        <span class="fault" role="alert">
          {error}
        </span>
      )}
      {confirming ? (
        <button onClick={() => setConfirming(false)}>Keep</button>
      ) : (
        <button onClick={act(isActive(job) ? "pause" : "resume")}>
          {isActive(job) ? "Pause" : "Resume"}
        </button>
      )}
      {mayCancel && (
        <button
          class={confirming ? "danger" : ""}
          onClick={confirming ? act("cancel") : () => setConfirming(true)}
        >
          {confirming ? "Yes, cancel" : "Cancel"}
        </button>
      )}
    </div>
  );
}
