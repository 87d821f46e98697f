import { useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "./client";

/** An action that has failed, or whose answer was lost. */
export interface Setback {
  name: string;
  error: ApiError;
}

export interface Action {
  /** Does nothing while earlier work is under way. */
  run: (name: string, work: () => Promise<unknown>) => void;
  busy: boolean;
  setback?: Setback;
}

/**
 * A request that the user makes. It is never sent again by itself, so its setback stays until the
 * next try, or until `subject` changes.
 */
export function useAction(subject?: unknown): Action {
  const [state, setState] = useState<{ busy: boolean; setback?: Setback; subject?: unknown }>({
    busy: false,
  });
  const underWay = useRef(false);
  const run: Action["run"] = (name, work) => {
    if (underWay.current) return;
    underWay.current = true;
    setState({ busy: true });
    work()
      .then(
        () => setState({ busy: false }),
        (thrown: unknown) =>
          setState({ busy: false, setback: { name, error: asApiError(thrown) }, subject }),
      )
      .finally(() => (underWay.current = false));
  };
  if (state.setback && state.subject !== subject) setState({ busy: false });
  return { run, busy: state.busy, setback: state.setback };
}
