import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Schema } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Card, FileInput, saveText, Switch, type Upload } from "../ui/controls";
import { counted } from "../ui/format";
import { Loaded, Prose } from "../ui/states";
import { FieldInput, isAboutAxis, SweepInputs } from "./field-inputs";
import {
  type Axis,
  experimentText,
  type Field,
  fieldsOf,
  isAbout,
  isOpenAtFirst,
  type Model,
} from "./fields";
import { type Submission, useSubmission } from "./use-submission";

function StartForm(props: {
  submission: Submission;
  faultIsShown: boolean;
  children: ComponentChildren;
}) {
  const { checked, fault, starting, start } = props.submission;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        start();
      }}
    >
      {props.children}
      <div class="start-bar">
        <p class={fault ? "fault" : ""} role="status">
          {checked &&
            `${counted(checked.conditions, "condition")}, ${counted(checked.runs, "run")}`}
          {fault &&
            (props.faultIsShown ? (
              `Please correct ${fault.key || "the file"}.`
            ) : (
              <Prose text={fault.error} />
            ))}
        </p>
        <button
          type="button"
          disabled={!checked}
          onClick={() => saveText("experiment.yaml", "application/yaml", checked?.yaml ?? "")}
        >
          Save as a file
        </button>
        <button class="primary" type="submit" disabled={starting}>
          {starting ? "Starting…" : "Start"}
        </button>
      </div>
    </form>
  );
}

function ModelForm({ schema, model }: { schema: Schema; model: Model }) {
  const fields = useMemo(() => fieldsOf(schema, model), [schema, model]);
  const [values, setValues] = useState<Record<string, string>>({});
  const [axes, setAxes] = useState<Axis[]>([]);
  const [uploads, setUploads] = useState<Upload[]>([]);
  const submission = useSubmission(experimentText(model, fields, values, axes), uploads);
  const { fault } = submission;
  const sweepIsFaulty = axes.some((axis) => isAboutAxis(fault, axis));
  // An error about a swept key is not about its field, unless that was changed too.
  const faulty = fields.find(
    ({ path }) => isAbout(fault?.key, path) && (!sweepIsFaulty || path in values),
  );

  const input = (field: Field) => {
    const set = (value: string) => setValues((old) => ({ ...old, [field.path]: value }));
    return (
      <FieldInput
        key={field.path}
        field={field}
        value={values[field.path] ?? field.default}
        fault={field === faulty ? fault : undefined}
        onChange={set}
        onUpload={(file) => {
          setUploads(file ? [file] : []);
          set(file?.name ?? "");
        }}
      />
    );
  };
  const inputs = (group: string) => (
    <div class="fields">{fields.filter((field) => field.group === group).map(input)}</div>
  );
  const groups = [...new Set(fields.map((field) => field.group))];

  return (
    <StartForm submission={submission} faultIsShown={!!faulty || sweepIsFaulty}>
      {groups.filter(isOpenAtFirst).map((group) => (
        <Card key={group} title={group}>
          {inputs(group)}
        </Card>
      ))}
      <Card title="Sweep" note="Every combination of the values becomes a condition.">
        <SweepInputs fields={fields} axes={axes} fault={fault} onChange={setAxes} />
      </Card>
      <Card title="Other settings">
        {groups
          .filter((group) => !isOpenAtFirst(group))
          .map((group) => (
            <details
              key={group}
              ref={(details) => {
                if (details && faulty?.group === group) details.open = true;
              }}
            >
              <summary>{group}</summary>
              {inputs(group)}
            </details>
          ))}
      </Card>
    </StartForm>
  );
}

function FileForm() {
  const [text, setText] = useState("name: example\nreplicates: 100\necosystem:\n  days: 100\n");
  const [uploads, setUploads] = useState<Upload[]>([]);
  const submission = useSubmission(text, uploads);
  const { fault } = submission;
  return (
    <StartForm submission={submission} faultIsShown>
      <Card title="Experiment file" note="YAML or JSON, as for deme submit.">
        <div class="stack">
          <div class="fields">
            <div class="field">
              <label for="experiment-file">Open a file</label>
              <FileInput id="experiment-file" onChange={([file]) => file && setText(file.text)} />
            </div>
            <div class="field">
              <label for="named-files">Files that it names</label>
              <FileInput id="named-files" multiple onChange={setUploads} />
            </div>
          </div>
          <textarea
            aria-label="Text of the experiment"
            aria-invalid={!!fault}
            rows={18}
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          {fault && (
            <p class="fault" role="alert">
              <Prose text={fault.error} />
            </p>
          )}
        </div>
      </Card>
    </StartForm>
  );
}

const KINDS = [
  ["evolution", "Voxel creatures"],
  ["ecosystem", "Ecosystem"],
  ["file", "From a file"],
] as const;

export function NewJobPage() {
  const schema = useAnswer<Schema>("schema");
  const [kind, setKind] = useState<Model | "file">("evolution");
  return (
    <>
      <div class="heading">
        <h1>New experiment</h1>
        <Switch label="Kind of experiment" value={kind} options={KINDS} onChange={setKind} />
      </div>
      <Loaded answer={schema} what="the form">
        {(data) =>
          kind === "file" ? <FileForm /> : <ModelForm key={kind} schema={data} model={kind} />
        }
      </Loaded>
    </>
  );
}
