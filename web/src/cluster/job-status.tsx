import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { post } from "../api/client";
import type { Job } from "../api/types";
import { useAction } from "../api/use-action";
import { once, Stepper } from "../ui/controls";
import { duration, number, sentence, toDigits } from "../ui/format";
import { SetbackText } from "../ui/states";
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

/** Where runs may end in either of two ways, progress counts nothing that people know. */
const isCounted = (job: Job): boolean => job.unit !== "parts";

export const rateOf = (job: Job): string =>
  isMoving(job) && isCounted(job) ? `${toDigits(job.rate, 3)} ${job.unit}/s` : "";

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
        {isCounted(job)
          ? `${number(job.done)} of ${number(job.total)} ${job.unit}`
          : `${Math.floor((100 * job.done) / (job.total || 1))}%`}
      </span>
    </div>
  );
}

const HIGHEST_PRIORITY = 1000;

/** It can be changed for as long as it matters. */
export function Priority({ job, onChange }: { job: Job; onChange: () => void }) {
  const { run, busy, setback } = useAction(job.id);
  // Presses come quicker than answers, so the field shows the last until a newer `job` has it.
  const asked = useRef<{ priority: number; staleJob?: Job }>();
  const latest = useRef(job);
  latest.current = job;
  if (!busy && asked.current?.staleJob && asked.current.staleJob !== job) asked.current = undefined;
  const mayChange = useMayControl(job) && (isActive(job) || job.state === "paused");
  const send = async () => {
    try {
      for (let sent; asked.current && sent !== asked.current;) {
        sent = asked.current;
        await post(`jobs/${job.id}/priority`, JSON.stringify({ priority: sent.priority }));
        sent.staleJob = latest.current;
      }
    } catch (thrown) {
      asked.current = undefined;
      throw thrown;
    } finally {
      onChange();
    }
  };
  return (
    <div class="priority">
      {mayChange ? (
        <Stepper
          label={`Priority of job ${job.id}`}
          unlabelled
          value={asked.current?.priority ?? job.priority}
          min={1}
          max={HIGHEST_PRIORITY}
          onChange={(priority) => {
            asked.current = { priority };
            run("The change of priority", send);
          }}
        />
      ) : (
        job.priority
      )}
      <SetbackText setback={setback} />
    </div>
  );
}

export function JobActions({ job, onChange }: { job: Job; onChange: () => void }) {
  const [askedToCancel, setAskedToCancel] = useState(false);
  // The question was about the job as it stood, which somebody else may have changed since.
  const isPaused = job.state === "paused";
  useLayoutEffect(() => setAskedToCancel(false), [isPaused, job.finished, job.priority, job.total]);
  const { run, busy, setback } = useAction(isActive(job) || job.state);
  const act = (action: string) =>
    once(() => {
      setAskedToCancel(false);
      run(sentence(action), () => post(`jobs/${job.id}/${action}`).then(onChange));
    });
  if (!useMayControl(job) || (job.state === "done" && !job.suspect)) return null;
  const mayCancel = isActive(job) || isPaused;
  const confirming = askedToCancel && mayCancel;
  return (
    <div class="tools" aria-busy={busy}>
      <SetbackText setback={setback} />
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
