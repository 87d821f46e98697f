import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { number } from "./format";

/** For a button that changes or moves when pressed: a double click counts as one. */
export const once =
  (act: () => void) =>
  (event: MouseEvent): void => {
    if (event.detail < 2) act();
  };

export function Card(props: {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card" aria-label={props.title}>
      <header>
        <div>
          <h2>{props.title}</h2>
          {props.note && <p class="muted">{props.note}</p>}
        </div>
        <div class="tools">{props.tools}</div>
      </header>
      {props.children}
    </section>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, text: string])[];
  onChange: (value: T) => void;
}

export function Select<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <label class="inline">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.findIndex(([option]) => option === value)}
        onChange={(event) => {
          const chosen = options[event.currentTarget.selectedIndex];
          if (chosen) onChange(chosen[0]);
        }}
      >
        {options.map(([, text], i) => (
          <option key={i} value={i}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Switch<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

/** A whole number, taken when the user has finished typing it. */
export function Stepper(props: {
  label: string;
  /** Leaves the label to screen readers, as under a column's title. */
  unlabelled?: boolean;
  value: number;
  min?: number;
  max: number;
  onChange: (value: number) => void;
}) {
  const { label, value, min = 0, max, onChange } = props;
  const typing = useRef(false);
  return (
    <label class="inline">
      {!props.unlabelled && <span>{label}</span>}
      <input
        type="number"
        aria-label={props.unlabelled ? label : undefined}
        min={min}
        max={max}
        // Not `value`, which would undo the typing whenever the page is drawn again.
        ref={(input) => {
          if (input && !typing.current) input.value = String(value);
        }}
        onFocus={() => (typing.current = true)}
        onInput={() => (typing.current = true)}
        onBlur={() => (typing.current = false)}
        onChange={({ currentTarget: input }) => {
          typing.current = false;
          const typed = Math.round(input.valueAsNumber);
          const taken = Number.isNaN(typed) ? value : Math.min(max, Math.max(min, typed));
          input.value = String(taken);
          onChange(taken);
        }}
      />
    </label>
  );
}

/** Where page number `page`, counted from 1, starts. A page beyond the end gives the last. */
export function pageStart(page: string | number | null, size: number, total: number): number {
  const last = Math.ceil(total / size);
  return size * Math.max(0, Math.min(Math.floor(Number(page)) || 1, last) - 1);
}

export function Pager(props: {
  first: number;
  size: number;
  total: number;
  onChange: (page: number) => void;
}) {
  const { first, size, total, onChange } = props;
  if (total <= size) return null;
  const page = first / size + 1;
  return (
    <div class="pager">
      <span class="muted">
        {number(first + 1)} to {number(Math.min(first + size, total))} of {number(total)}
      </span>
      <button disabled={first === 0} onClick={() => onChange(page - 1)}>
        Previous
      </button>
      <button disabled={first + size >= total} onClick={() => onChange(page + 1)}>
        Next
      </button>
    </div>
  );
}

/** Closes on Escape, and when the pointer or the focus goes elsewhere. */
export function Menu(props: { title: string; children: (close: () => void) => ComponentChildren }) {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const dismiss = (event: Event) => {
      const details = menu.current;
      if (!details?.open) return;
      if (event instanceof KeyboardEvent) {
        if (event.key !== "Escape") return;
        details.querySelector("summary")?.focus();
      } else if (details.contains(event.target as Node)) {
        return;
      }
      details.open = false;
    };
    const ended = new AbortController();
    for (const type of ["keydown", "pointerdown", "focusin"]) {
      addEventListener(type, dismiss, { capture: true, signal: ended.signal });
    }
    return () => ended.abort();
  }, []);
  return (
    <details ref={menu} class="menu">
      <summary>{props.title}</summary>
      <div>{props.children(() => menu.current?.removeAttribute("open"))}</div>
    </details>
  );
}
