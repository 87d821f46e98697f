import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError, getText } from "./client";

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

export const RETRY_MS = 2000;

/** The answer at `path`, kept fresh. A null path asks nothing. */
export function useAnswer<T>(path: string | null, { every, stamp }: Refresh = {}): Answer<T> {
  const [state, setState] = useState<Answer<T> & { path?: string; text?: string }>({});

  useEffect(() => {
    if (path === null) return;
    let wanted = true;
    let timer: number | undefined;
    const later = (delay: number) => {
      timer = setTimeout(() => (document.hidden ? later(delay) : void ask()), delay);
    };
    const ask = async () => {
      let delay = every;
      try {
        const text = await getText(path);
        if (!wanted) return;
        // An unchanged answer keeps its identity, so that charts are not drawn again.
        setState((old) =>
          old.path === path && old.text === text
            ? old
            : { path, text, data: JSON.parse(text) as T },
        );
      } catch (thrown) {
        if (!wanted) return;
        const error = asApiError(thrown);
        if (error.passing) delay = RETRY_MS;
        setState((old) => (error.passing && old.path === path && old.data ? old : { path, error }));
      }
      if (delay) later(delay);
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, every, stamp]);

  return state.path === path ? state : {};
}
