import { useState } from "preact/hooks";

const drafts = new Map<string, unknown>();

function recall(name: string): unknown {
  try {
    return drafts.has(name) ? drafts.get(name) : JSON.parse(sessionStorage.getItem(name) ?? "null");
  } catch {
    return null;
  }
}

function keep(name: string, value: unknown): void {
  drafts.set(name, value);
  try {
    // If the new draft does not fit, the old one must not come back in its place.
    sessionStorage.removeItem(name);
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // It then lasts until the page is loaded again.
  }
}

/** State that lasts as long as the browser's tab: through other pages, Back and a reload. */
export function useDraft<T>(name: string, blank: T): [T, (change: (old: T) => T) => void] {
  const [value, setValue] = useState(() => (recall(name) as T | null) ?? blank);
  const edit = (change: (old: T) => T) =>
    setValue((old) => {
      const changed = change(old);
      keep(name, changed);
      return changed;
    });
  return [value, edit];
}
