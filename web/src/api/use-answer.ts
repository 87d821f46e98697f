import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError, type Body, getText, type Sending } from "./client";

export interface Answer<T> {
  data?: T;
  error?: ApiError;
}

export interface Refresh {
  /** Milliseconds from one answer to the next request. */
  every?: number;
  /** Asks again when this changes, and shows the old answer meanwhile. */
  stamp?: string | number | null;
}

export interface Asking extends Refresh, Sending {
  /** Milliseconds before the first request, so that typing does not ask at every key. */
  delay?: number;
}

export const RETRY_MS = 2000;

/** The answer at `path`, kept fresh and asked for until it comes. A null path asks nothing. */
export function useAnswer<T>(path: string | null, asking: Asking = {}): Answer<T> {
  const { every, stamp, body, patience, delay } = asking;
  const [state, setState] = useState<Answer<T> & { path?: string; body?: Body; text?: string }>({});

  useEffect(() => {
    if (path === null) return;
    let wanted = true;
    let timer: number | undefined;
    const later = (wait: number) => {
      timer = setTimeout(() => (document.hidden ? later(wait) : void ask()), wait);
    };
    const isOurs = (old: typeof state) => old.path === path && old.body === body;
    const ask = async () => {
      let wait = every;
      try {
        const text = await getText(path, { body, patience });
        if (!wanted) return;
        // An unchanged answer keeps its identity, so that charts are not drawn again.
        setState((old) =>
          isOurs(old) && old.text === text
            ? old
            : { path, body, text, data: JSON.parse(text) as T },
        );
      } catch (thrown) {
        if (!wanted) return;
        const error = asApiError(thrown);
        if (error.passing) wait = RETRY_MS;
        setState((old) => (error.passing && isOurs(old) && old.data ? old : { path, body, error }));
      }
      if (wait) later(wait);
    };
    if (delay) later(delay);
    else void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, body, every, stamp, patience, delay]);

  return state.path === path && state.body === body ? state : {};
}
