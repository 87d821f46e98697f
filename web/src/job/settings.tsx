import { useMemo } from "preact/hooks";
import type { Experiment } from "../api/types";
import { Card, once } from "../ui/controls";
import { saveText } from "../ui/files";
import { counted } from "../ui/format";

const LINE_LENGTH = 80;
/** A longer list is a brain's weights or a world's cells, which nobody reads. */
const LONGEST_LIST = 200;

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;

function inline(value: unknown): string {
  if (Array.isArray(value) && value.length > LONGEST_LIST)
    return `(${counted(value.length, "value")})`;
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isScalar(value))
    return /^[\w.-]+$/.test(String(value)) ? String(value) : JSON.stringify(value);
  const members = Object.entries(value as object).map(([key, one]) => `${key}: ${inline(one)}`);
  return `{${members.join(", ")}}`;
}

/** Without the `unused` keys, and the sections that have no others. */
function inUse(value: unknown, unused: string[], path = ""): unknown {
  if (isScalar(value) || !unused.some((key) => key.startsWith(path))) return value;
  const kept = Object.entries(value as object)
    .filter(([key]) => !unused.includes(path + key))
    .map(([key, one]) => [key, inUse(one, unused, Array.isArray(value) ? path : `${path}${key}.`)])
    .filter(([, one]) => one !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, one]) => one) : Object.fromEntries(kept);
}

/** Settings in the manner of YAML, for reading. */
function outline(section: object, indent = ""): string[] {
  return Object.entries(section).flatMap(([key, value]: [string, unknown]) => {
    const head = indent + (Array.isArray(section) ? "-" : `${key}:`);
    const line = `${head} ${inline(value)}`;
    const isRow = Array.isArray(value) && value.every(isScalar);
    if (isScalar(value) || isRow || line.length <= LINE_LENGTH) return [line];
    return [head, ...outline(value as object, `${indent}  `)];
  });
}

export function Settings({ experiment }: { experiment: Experiment }) {
  const { json, yaml, unused } = experiment;
  const text = useMemo(() => {
    const all = JSON.parse(json) as Record<string, { factors?: object }>;
    // No run has the value that such a key starts from.
    const varied = [all.sweep, ...Object.values(all).map((one) => one.factors)].flatMap((keys) =>
      Object.keys(keys ?? {}),
    );
    return outline(inUse(all, [...unused, ...varied]) as object).join("\n");
  }, [json, unused]);
  const save = () => saveText("experiment.yaml", "application/yaml", yaml);
  return (
    <Card
      title="Settings"
      note={`Every key that the job ${unused.length > 0 ? "uses" : "has"}, defaults included. ${
        experiment.is_redacted
          ? "A report leaves out the contents of a program's files and the folders of local paths, which you need to run it again."
          : "The file runs the experiment again."
      }`}
      tools={<button onClick={once(save)}>↓ experiment.yaml</button>}
    >
      <pre tabIndex={0}>{text}</pre>
      <details>
        <summary>Only what differs from the defaults</summary>
        <pre tabIndex={0}>{yaml}</pre>
      </details>
    </Card>
  );
}
