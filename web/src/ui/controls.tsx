import type { ComponentChildren } from "preact";
import { number } from "./format";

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
  value: number;
  min?: number;
  max: number;
  onChange: (value: number) => void;
}) {
  const { label, value, min = 0, max, onChange } = props;
  return (
    <label class="inline">
      <span>{label}</span>
      <input
        type="number"
        min={min}
        max={max}
        // Not `value`, which would undo the typing whenever the page is drawn again.
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = String(value);
        }}
        onChange={({ currentTarget: input }) => {
          const typed = Math.round(input.valueAsNumber);
          const taken = Number.isNaN(typed) ? value : Math.min(max, Math.max(min, typed));
          input.value = String(taken);
          onChange(taken);
        }}
      />
    </label>
  );
}

export function Pager(props: {
  first: number;
  size: number;
  total: number;
  onChange: (first: number) => void;
}) {
  const { first, size, total, onChange } = props;
  if (total <= size) return null;
  return (
    <div class="pager">
      <span class="muted">
        {number(first)} to {number(Math.min(first + size, total) - 1)} of {number(total)}
      </span>
      <button disabled={first === 0} onClick={() => onChange(first - size)}>
        Previous
      </button>
      <button disabled={first + size >= total} onClick={() => onChange(first + size)}>
        Next
      </button>
    </div>
  );
}

export interface Upload {
  name: string;
  text: string;
}

/** Files are saved as UTF-8 or, by some Windows programs, as UTF-16 with a byte order mark. */
async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

export function FileInput(props: {
  id: string;
  multiple?: boolean;
  onChange: (files: Upload[]) => void;
}) {
  const read = async (files: File[]) =>
    props.onChange(
      await Promise.all(files.map(async (file) => ({ name: file.name, text: await textOf(file) }))),
    );
  return (
    <input
      id={props.id}
      type="file"
      multiple={props.multiple}
      onChange={(event) => void read([...(event.currentTarget.files ?? [])])}
    />
  );
}

export function saveText(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
