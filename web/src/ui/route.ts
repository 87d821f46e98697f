import { useEffect, useState } from "preact/hooks";

export interface Route {
  path: string;
  query: URLSearchParams;
}

function currentRoute(): Route {
  const [, path = "", query] = /^#?\/?([^?]*)(.*)/.exec(location.hash) ?? [];
  return { path, query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/**
 * Changes the address's query, so that a link or a reload leads to what is on the screen. Null
 * removes. With `only`, names that are not in it go too. Back undoes a change unless it `replace`s.
 */
export function setQuery(
  changes: Record<string, string | number | null>,
  { only, replace }: { only?: string[]; replace?: boolean } = {},
): void {
  const { path, query: old } = currentRoute();
  const query = new URLSearchParams([...old].filter(([name]) => only?.includes(name) ?? true));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) query.delete(name);
    else query.set(name, String(value));
  }
  const text = query.toString();
  if (text === old.toString()) return;
  // Whole, since within a notebook a relative address would be taken as the notebook's.
  const address = `${location.href.split("#")[0]}#/${path}${text && "?"}${text}`;
  location[replace ? "replace" : "assign"](address);
  // The browser's own event comes too late for a control that shows the new value.
  dispatchEvent(new Event("hashchange"));
}

/** A whole number from 0 up to `count`, if the query has one. */
export function indexIn(query: URLSearchParams, name: string, count: number): number | undefined {
  const text = query.get(name) ?? "";
  return /^\d+$/.test(text) && Number(text) < count ? Number(text) : undefined;
}
