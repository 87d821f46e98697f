import type { Fault } from "./types";

/** A report carries its answers with it, by path. */
const recorded = JSON.parse(document.getElementById("answers")?.textContent ?? "null") as Record<
  string,
  object
> | null;

export const isReport = recorded !== null;

export const isAvailable = (path: string): boolean => !recorded || path in recorded;

export const urlOf = (path: string): string => `api/v1/${path}`;

export class ApiError extends Error {
  constructor(
    readonly kind: "refused" | "unreachable" | "busy" | "left-out",
    readonly fault: Fault,
  ) {
    super(fault.error);
  }

  /** Whether asking again may help. */
  get passing(): boolean {
    return this.kind === "unreachable" || this.kind === "busy";
  }
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError("refused", { error: String(error) });

export type Connection = "connected" | "disconnected" | "signed-out";

let onConnection: (connection: Connection) => void = () => undefined;

export function watchConnection(listener: typeof onConnection): void {
  onConnection = listener;
}

const PATIENCE_MS = 60_000;

function faultOf(text: string, status: number): Fault {
  try {
    return JSON.parse(text) as Fault;
  } catch {
    return { error: `the server answered with status ${status}` };
  }
}

async function request(path: string, body?: string): Promise<string> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(urlOf(path), {
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...(body !== undefined && {
        method: "POST",
        body,
        headers: { "Content-Type": "application/json" },
      }),
    });
    text = await response.text();
  } catch {
    onConnection("disconnected");
    throw new ApiError("unreachable", { error: "deme does not answer" });
  }
  onConnection(response.status === 401 ? "signed-out" : "connected");
  if (response.ok) return text;
  throw new ApiError(response.status === 503 ? "busy" : "refused", faultOf(text, response.status));
}

export async function getText(path: string): Promise<string> {
  if (!recorded) return request(path);
  const answer = recorded[path];
  if (!answer) {
    throw new ApiError("left-out", {
      error: "This is left out to keep the report small. Run `deme view` on its folder to see it.",
    });
  }
  if ("error" in answer) throw new ApiError("refused", answer as Fault);
  return JSON.stringify(answer);
}

export async function post<T>(path: string, body = "{}"): Promise<T> {
  return JSON.parse(await request(path, body)) as T;
}
