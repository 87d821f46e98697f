import { useContext } from "preact/hooks";
import type { Schema } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { Models } from "../model/model";
import { Switch } from "../ui/controls";
import { useDraft } from "../ui/draft";
import { sentence } from "../ui/format";
import { Loaded } from "../ui/states";
import { FileForm } from "./file-form";
import { ModelForm } from "./model-form";

/** No model can have this name. */
const FROM_FILE = "a file";

export function NewJobPage() {
  const schema = useAnswer<Schema>("schema");
  const titles = new Map(useContext(Models).map(({ name, title }) => [name, title]));
  const offered = Object.keys(schema.data?.defaults ?? {});
  const names = [...new Set([...titles.keys(), ...offered])].filter((one) => offered.includes(one));
  const [wanted, choose] = useDraft("kind of form", "");
  const kind = [...names, FROM_FILE].includes(wanted) ? wanted : (names[0] ?? FROM_FILE);
  return (
    <>
      <div class="heading">
        <h1>New experiment</h1>
        {schema.data && (
          <Switch
            label="Kind of experiment"
            value={kind}
            options={[
              ...names.map((name) => [name, titles.get(name) ?? sentence(name)] as const),
              [FROM_FILE, "From a file"],
            ]}
            onChange={(chosen) => choose(() => chosen)}
          />
        )}
      </div>
      <Loaded answer={schema} what="the form">
        {(data) =>
          kind === FROM_FILE ? <FileForm /> : <ModelForm key={kind} schema={data} model={kind} />
        }
      </Loaded>
    </>
  );
}
