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

export function forgetDrafts(): void {
  drafts.clear();
  try {
    sessionStorage.clear();
  } catch {
    // A browser that refuses its storage has nothing in it.
  }
}

/** Forgets the drafts of anybody else, whose session may have ended elsewhere or run out. */
export function claimDrafts(person: string | null): void {
  if (recall("person") === person) return;
  forgetDrafts();
  keep("person", person);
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
