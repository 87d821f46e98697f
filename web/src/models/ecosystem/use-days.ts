import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError, getText } from "../../api/client";
import type { Day } from "./types";
import { RETRY_MS } from "../../api/use-answer";

export interface Addition {
  day: number;
  /** A species' number. */
  what: number | "food";
  count: number;
}

/** As both the API and the page's address have them. */
export const additionsText = (additions: Addition[]): string =>
  additions.map(({ day, what, count }) => `${day}:${what}:${count}`).join(",");

export const additionsIn = (text: string): Addition[] =>
  [...text.matchAll(/(\d+):(\d+|food):(\d+)/g)].map(([, day, what, count]) => ({
    day: Number(day),
    what: what === "food" ? what : Number(what),
    count: Number(count),
  }));

export const branchQuery = (additions: Addition[]): string =>
  additions.length > 0 ? `?add=${additionsText(additions)}` : "";

const DAYS_AHEAD = 3;
const KEPT_DAYS = 8;

/** Additions that are still to come make no difference to a day. */
const pathOf = (run: string, additions: Addition[], day: number): string =>
  `${run}/days/${day}${branchQuery(additions.filter((addition) => addition.day <= day))}`;

interface Days {
  script?: Day;
  /** How far deme has got on its way to a distant day. */
  reached?: number;
  error?: ApiError;
}

/** The script of `day`. The next few are fetched meanwhile, one at a time and in order. */
export function useDays(run: string, additions: Addition[], day: number, lastDay: number): Days {
  const [known] = useState(() => new Map<string, Days>());
  const [, setArrivals] = useState(0);
  const busy = useRef(false);
  const wanted = Array.from({ length: Math.min(DAYS_AHEAD, lastDay - day) + 1 }, (_, i) =>
    pathOf(run, additions, day + i),
  );
  const isSettled = ({ script, error }: Days = {}) => !!script || (!!error && !error.passing);
  const next = wanted.find((path) => !isSettled(known.get(path)));

  // Each arrival draws the page again, and so leads to the next request.
  useEffect(() => {
    if (busy.current || next === undefined) return;
    busy.current = true;
    const arrive = (days: Days, delay: number) => {
      known.delete(next);
      known.set(next, days);
      for (const path of known.keys()) if (known.size > KEPT_DAYS) known.delete(path);
      setTimeout(() => {
        busy.current = false;
        setArrivals((count) => count + 1);
      }, delay);
    };
    getText(next).then(
      (text) => {
        const answer = JSON.parse(text) as Day | { reached: number };
        arrive("reached" in answer ? answer : { script: answer }, 0);
      },
      (thrown: unknown) => {
        const error = asApiError(thrown);
        arrive({ error }, error.passing ? RETRY_MS : 0);
      },
    );
  });

  return known.get(pathOf(run, additions, day)) ?? {};
}
