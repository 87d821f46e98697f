import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "./client";
import { useConnection } from "./connection";

export interface Action {
  /** Does nothing while earlier work is under way. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error?: ApiError;
}

const BUSY_NOTICE_MS = 5000;

/** A request that the user makes. Its error stays until its cause has passed or `subject` changes. */
export function useAction(subject?: unknown): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError; subject?: unknown }>({
    busy: false,
  });
  const underWay = useRef(false);
  const connected = useConnection() === "connected";
  const { error, busy } = state;
  useEffect(() => {
    if (!connected || !error?.passing) return;
    const wait = error.kind === "busy" ? BUSY_NOTICE_MS : 0;
    const timer = setTimeout(() => setState({ busy: false }), wait);
    return () => clearTimeout(timer);
  }, [connected, error]);

  const run = (work: () => Promise<unknown>) => {
    if (underWay.current) return;
    underWay.current = true;
    setState({ busy: true });
    work()
      .then(
        () => setState({ busy: false }),
        (thrown: unknown) => setState({ busy: false, error: asApiError(thrown), subject }),
      )
      .finally(() => (underWay.current = false));
  };
  return { run, busy, error: state.subject === subject ? error : undefined };
}
