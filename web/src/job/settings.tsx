import { useMemo } from "preact/hooks";
import type { Experiment } from "../api/types";
import { Card, once } from "../ui/controls";
import { saveText } from "../ui/files";

const LINE_LENGTH = 80;

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isScalar(value))
    return /^[\w.-]+$/.test(String(value)) ? String(value) : JSON.stringify(value);
  const members = Object.entries(value as object).map(([key, one]) => `${key}: ${inline(one)}`);
  return `{${members.join(", ")}}`;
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
  const { json, yaml } = experiment;
  const text = useMemo(() => outline(JSON.parse(json) as object).join("\n"), [json]);
  const save = () => saveText("experiment.yaml", "application/yaml", yaml);
  return (
    <Card
      title="Settings"
      note={`Every key as the job has it, defaults included. ${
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
