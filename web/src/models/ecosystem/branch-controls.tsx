import { useState } from "preact/hooks";
import type { Species } from "./types";
import { once, Select, Stepper } from "../../ui/controls";
import { Download } from "../../ui/files";
import { type Addition, branchQuery } from "./use-days";

const MAX_COUNT = 1000;

export function BranchControls(props: {
  run: string;
  species: Species[];
  /** Undefined on the last day. */
  tomorrow?: number;
  additions: Addition[];
  onChange: (additions: Addition[]) => void;
}) {
  const { run, species, tomorrow, additions, onChange } = props;
  const [what, setWhat] = useState<Addition["what"]>(0);
  const [count, setCount] = useState(10);
  const options: [Addition["what"], string][] = [
    ...species.map(({ name }, i): [number, string] => [i, name]),
    ["food", "food items"],
  ];
  return (
    <div class="branch tools" role="group" aria-label="Branch">
      <strong>What if?</strong>
      <Stepper label="Add" value={count} min={1} max={MAX_COUNT} onChange={setCount} />
      <Select label="of" value={what} options={options} onChange={setWhat} />
      <button
        disabled={!tomorrow}
        onClick={once(() => tomorrow && onChange([...additions, { day: tomorrow, what, count }]))}
      >
        Add next morning
      </button>
      {additions.map((addition, i) => {
        const text = `Day ${addition.day}: +${addition.count} ${options.find(([option]) => option === addition.what)?.[1]}`;
        return (
          <button
            key={i}
            class="chip"
            aria-label={`Undo ${text}`}
            onClick={once(() => onChange(additions.filter((other) => other !== addition)))}
          >
            {text} ×
          </button>
        );
      })}
      {additions.length > 0 && (
        <Download
          class="button"
          path={`${run}/branch.yaml${branchQuery(additions)}`}
          name="branch.yaml"
        >
          ↓ Save the branch
        </Download>
      )}
    </div>
  );
}
