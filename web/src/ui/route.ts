import { useEffect, useState } from "preact/hooks";

export interface Route {
  path: string;
  query: URLSearchParams;
}

function currentRoute(): Route {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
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

/** Changes the address's query, so that a link leads to what is on the screen. Null removes. */
export function setQuery(changes: Record<string, number | null>): void {
  const { path, query } = currentRoute();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) query.delete(name);
    else query.set(name, String(value));
  }
  location.hash = `#/${path}?${query.toString()}`;
}

/** A whole number from 0 up to `count`, if the query has one. */
export function indexIn(query: URLSearchParams, name: string, count: number): number | undefined {
  const text = query.get(name) ?? "";
  return /^\d+$/.test(text) && Number(text) < count ? Number(text) : undefined;
}
