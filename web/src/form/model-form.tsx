import { useMemo, useRef } from "preact/hooks";
import type { Checked, Schema } from "../api/types";
import { type FormLayout, useModel } from "../model/model";
import { Card } from "../ui/controls";
import { useDraft } from "../ui/draft";
import { Notice, Prose } from "../ui/states";
import { FieldInput, SweepInputs } from "./field-inputs";
import { BLANK, experimentOf, type Field, fieldsOf, isAbout, textAt } from "./fields";
import { NamedFiles } from "./named-files";
import { StartBar } from "./start-bar";
import { useSubmission } from "./use-submission";

const PLAIN_LAYOUT: FormLayout = {};

export function ModelForm({ schema, model }: { schema: Schema; model: string }) {
  const layout = useModel(model)?.form ?? PLAIN_LAYOUT;
  const [draft, edit] = useDraft(`${model} form`, BLANK);
  const all = useMemo(() => fieldsOf(schema, model, layout), [schema, model, layout]);
  const { text, uploads } = useMemo(
    () => experimentOf(model, all, draft, layout),
    [all, draft, layout, model],
  );
  const submission = useSubmission(text, uploads, { isForm: true });
  const { fault } = submission;
  // One key may follow from another, so the form shows what deme's reader last made of it.
  const settled = useRef<Checked>();
  settled.current = submission.checked ?? settled.current;
  const unused = settled.current?.unused ?? schema.unused[model] ?? [];

  const isSwept = (path: string) => draft.axes.some(({ key }) => key === path);
  const sweepIsFaulty = draft.axes.some(({ key }) => isAbout(fault?.key, key));
  const offered = all.filter(({ fixed }) => fixed === undefined);
  const faulty = sweepIsFaulty ? undefined : offered.find(({ path }) => isAbout(fault?.key, path));
  const fields = offered.filter((field) => field === faulty || !unused.includes(field.path));
  const input = (field: Field) => {
    const { path } = field;
    return (
      <FieldInput
        key={path}
        field={field}
        typed={draft.files[path]?.name ?? draft.values[path]}
        implied={textAt(settled.current?.settings, path) || field.default}
        isSwept={isSwept(path)}
        fault={field === faulty ? fault : undefined}
        onChange={(value) => edit((old) => ({ ...old, values: { ...old.values, [path]: value } }))}
        onUpload={(file) => edit((old) => ({ ...old, files: { ...old.files, [path]: file } }))}
      />
    );
  };
  const inputs = (group: string) => (
    <div class="fields">{fields.filter((field) => field.group === group).map(input)}</div>
  );
  const groups = (open: boolean) => [
    ...new Set(fields.filter(({ isOpen }) => isOpen === open).map(({ group }) => group)),
  ];

  return (
    <>
      {groups(true).map((group) => (
        <Card key={group} title={group}>
          {inputs(group)}
        </Card>
      ))}
      {(fault?.missing_file || draft.others.length > 0) && (
        <Card title="Files" note="These settings need files from your machine.">
          {fault?.missing_file && (
            <Notice>
              <Prose text={fault.cause ?? fault.error} />
            </Notice>
          )}
          <div class="fields">
            <NamedFiles
              uploads={draft.others}
              submission={submission}
              onChange={(change) => edit((old) => ({ ...old, others: change(old.others) }))}
            />
          </div>
        </Card>
      )}
      <Card title="Sweep" note="Every combination of the values becomes a condition.">
        <SweepInputs
          fields={fields}
          axes={draft.axes}
          fault={fault}
          onChange={(axes) => edit((old) => ({ ...old, axes }))}
        />
      </Card>
      <Card title="Other settings">
        {groups(false).map((group) => (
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
      <StartBar
        submission={submission}
        isForm
        faultIsShown={!!faulty || !!fault?.missing_file || sweepIsFaulty}
        onReset={() => edit(() => BLANK)}
      />
    </>
  );
}
