import { noteConnection } from "./connection";
import type { Fault } from "./types";

/** A report carries its answers with it, by path. */
const recorded = JSON.parse(document.getElementById("answers")?.textContent ?? "null") as Record<
  string,
  object
> | null;

export const isReport = recorded !== null;

const recordedAt = (path: string) => recorded?.[decodeURIComponent(path)];

/** Whether to offer what is at `path`. A report has only some answers. */
export const isAvailable = (path: string): boolean => !recorded || !!recordedAt(path);

export const urlOf = (path: string): string => `api/v1/${path}`;

export class ApiError extends Error {
  constructor(
    readonly kind: "refused" | "unreachable" | "signed-out" | "busy" | "left-out",
    readonly fault: Fault,
  ) {
    super(fault.error);
  }

  /** Whether asking again may help. */
  get passing(): boolean {
    return this.kind !== "refused" && this.kind !== "left-out";
  }
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError("refused", { error: String(error) });

export type Body = string | Blob;

export interface Sending {
  /** Makes the request a POST. */
  body?: Body;
  /** Milliseconds to wait for the whole answer. */
  patience?: number;
}

const PATIENCE_MS = 60_000;
const KINDS: Record<number, ApiError["kind"]> = { 401: "signed-out", 503: "busy" };

async function refusalIn(response: Response): Promise<ApiError> {
  const { status } = response;
  const fault = (await response.json().catch(() => null)) as Fault | null;
  // deme's own errors are JSON, so this is from a proxy that cannot reach it.
  if (!fault && status >= 500) throw new Error("no server is behind the proxy");
  const kind = KINDS[status] ?? "refused";
  return new ApiError(kind, fault ?? { error: `the server answered with status ${status}` });
}

/** Throws an ApiError. */
async function request<T>(
  path: string,
  init: RequestInit,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  let refusal: ApiError;
  try {
    const response = await fetch(urlOf(path), init);
    if (response.ok) {
      const answer = await read(response);
      noteConnection("connected");
      return answer;
    }
    refusal = await refusalIn(response);
  } catch {
    noteConnection("disconnected");
    throw new ApiError("unreachable", { error: "deme does not answer" });
  }
  noteConnection(refusal.kind === "signed-out" ? "signed-out" : "connected");
  throw refusal;
}

export async function getText(path: string, sending: Sending = {}): Promise<string> {
  if (!recorded) {
    const { body, patience = PATIENCE_MS } = sending;
    const init = {
      signal: AbortSignal.timeout(patience),
      ...(body !== undefined && {
        method: "POST",
        body,
        headers: { "Content-Type": "application/json" },
      }),
    };
    return request(path, init, (response) => response.text());
  }
  const answer = recordedAt(path);
  if (!answer) {
    throw new ApiError("left-out", {
      error: "This is left out to keep the report small. Run `deme view` on its folder to see it.",
    });
  }
  if ("error" in answer) throw new ApiError("refused", answer as Fault);
  return JSON.stringify(answer);
}

/** A download, which may take as long as it needs. */
export const getBlob = (path: string): Promise<Blob> =>
  request(path, {}, (response) => response.blob());

export async function post<T>(path: string, body: Body = "{}"): Promise<T> {
  return JSON.parse(await getText(path, { body })) as T;
}
