import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/client";
import type { Setback } from "../api/use-action";
import type { Answer } from "../api/use-answer";

/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div class="empty" role="status">
      <span class="spinner" aria-hidden="true" />
      Loading {what}…
    </div>
  );
}

export function Notice(props: {
  kind?: "note" | "warning" | "error";
  children: ComponentChildren;
}) {
  const { kind = "note", children } = props;
  return (
    <div class={`notice ${kind}`} role={kind === "note" ? "status" : "alert"}>
      <span class="sign" aria-hidden="true">
        {kind === "note" ? "i" : "!"}
      </span>
      <div>{children}</div>
    </div>
  );
}

export function Failure({ what, error }: { what: string; error: ApiError }) {
  return (
    <Empty title={error.kind === "left-out" ? "Not in this report" : `Could not load ${what}`}>
      <Prose text={error.message} />
      {error.passing && ". Trying again…"}
    </Empty>
  );
}

/** Without an answer, nobody knows whether a request has arrived. */
export function SetbackText({ setback }: { setback?: Setback }) {
  if (!setback) return null;
  const { name, error } = setback;
  return (
    <span class="fault wrap" role="alert">
      {error.kind === "unreachable"
        ? `${name} was not confirmed, as ${error.message}. Please try again.`
        : `${name} did not happen: ${error.message}`}
    </span>
  );
}

/** Its children once the answer has come, and until then what is going on. */
export function Loaded<T>(props: {
  answer: Answer<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}) {
  const { answer, what, children } = props;
  if (answer.data) return <>{children(answer.data)}</>;
  return answer.error ? <Failure what={what} error={answer.error} /> : <Loading what={what} />;
}
