import type { Fault } from "../api/types";
import type { Upload } from "../api/upload";
import { once, Select } from "../ui/controls";
import { FileInput } from "../ui/files";
import { shortKey } from "../ui/format";
import { Prose } from "../ui/states";
import { type Axis, type Field, isAbout } from "./fields";

function FaultText({ id, fault }: { id?: string; fault: Fault }) {
  return (
    <p id={id} class="fault" role="alert">
      <Prose text={fault.cause ?? fault.error} />
    </p>
  );
}

export function FieldInput(props: {
  field: Field;
  /** Undefined until the user has changed it. */
  typed?: string;
  /** What the job has where nothing is typed. */
  implied: string;
  isSwept: boolean;
  fault?: Fault;
  onChange: (value: string) => void;
  onUpload: (file?: Upload) => void;
}) {
  const { field, typed, implied, isSwept, fault, onChange, onUpload } = props;
  const value = typed ?? implied;
  const shared = {
    id: field.path,
    "aria-invalid": !!fault,
    "aria-describedby": `${field.path}-help`,
  };
  const choices = field.type === "boolean" ? ["true", "false"] : field.choices;
  return (
    <div class="field">
      <label for={field.path}>{field.label}</label>
      {isSwept ? (
        <input {...shared} type="text" value="" placeholder="Swept, as below" disabled />
      ) : field.type === "file" ? (
        <FileInput
          id={field.path}
          chosen={typed ? [typed] : []}
          onChoose={([file]) => onUpload(file)}
          onRemove={() => onUpload()}
        />
      ) : choices.length > 0 ? (
        <select
          {...shared}
          value={typed || implied}
          onChange={(event) => onChange(event.currentTarget.value)}
        >
          {!field.default && <option value="">not set</option>}
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          type={field.type === "colour" ? "color" : "text"}
          value={value}
          placeholder={implied}
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
      {fault ? (
        <FaultText id={`${field.path}-help`} fault={fault} />
      ) : (
        <small id={`${field.path}-help`}>
          <Prose text={field.doc} />
        </small>
      )}
    </div>
  );
}

const isAboutAxis = (fault: Fault | undefined, axis: Axis): boolean =>
  isAbout(fault?.key, axis.key);

export function SweepInputs(props: {
  fields: Field[];
  axes: Axis[];
  fault?: Fault;
  onChange: (axes: Axis[]) => void;
}) {
  const { fields, axes, fault, onChange } = props;
  const keys = fields
    .filter((field) => field.type !== "file" && field.ofModel)
    .map(({ path }) => path);
  const unused = keys.filter((key) => !axes.some((axis) => axis.key === key));
  const change = (index: number, changed: Partial<Axis>) =>
    onChange(axes.map((axis, i) => (i === index ? { ...axis, ...changed } : axis)));
  return (
    <div class="stack">
      {axes.map((axis, i) => (
        <div key={i} class="tools">
          <Select
            label="Key"
            value={axis.key}
            options={keys
              .filter((key) => key === axis.key || unused.includes(key))
              .concat(keys.includes(axis.key) ? [] : [axis.key])
              .map((key) => [key, shortKey(key)] as const)}
            onChange={(key) => change(i, { key })}
          />
          <label class="inline grow">
            <span>Values</span>
            <input
              type="text"
              value={axis.values}
              placeholder="50, 100, 200   or   0.5 to 2 step 0.25"
              aria-invalid={isAboutAxis(fault, axis)}
              onInput={(event) => change(i, { values: event.currentTarget.value })}
            />
          </label>
          <button onClick={once(() => onChange(axes.filter((other) => other !== axis)))}>
            Remove
          </button>
          {fault && isAboutAxis(fault, axis) && <FaultText fault={fault} />}
        </div>
      ))}
      <div>
        <button
          disabled={unused.length === 0}
          onClick={once(() => onChange([...axes, { key: unused[0] ?? "", values: "" }]))}
        >
          Sweep a key
        </button>
      </div>
    </div>
  );
}
