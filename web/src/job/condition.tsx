import { isAvailable, isReport } from "../api/client";
import { type Row, rowsOf } from "../api/table";
import type { Condition, Table, Target } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { useModel } from "../model/model";
import type { Scope } from "../model/scope";
import { PlainView } from "../plain/plain-view";
import { Card, Stepper } from "../ui/controls";
import { intervalColumn, numberColumn } from "../ui/data-columns";
import { type Column, DataTable } from "../ui/data-table";
import { cellText, counted, NAME_COLUMN, shortKey } from "../ui/format";
import { setQuery } from "../ui/route";
import { Loaded } from "../ui/states";
import { Fit } from "./fit";

/** The sweep's chart stays as it is. All else in the address was about the last condition. */
export const chooseCondition = (condition: number): void =>
  setQuery({ condition }, { only: ["measure", "across", "up"] });

/** A report holds only the first conditions. */
function lastOf(job: string, conditions: number): number {
  if (!isReport) return conditions - 1;
  let last = 0;
  while (isAvailable(`${job}/conditions/${last + 1}`)) last++;
  return last;
}

function Outcomes({ table, runs }: { table: Table; runs: Condition["runs"] }) {
  if (table.rows.length === 0) return null;
  const columns: Column<Row>[] = [
    { title: "Measure", cell: (row) => <code>{row.measure}</code> },
    numberColumn("n", "n"),
    numberColumn("Mean", "mean"),
    intervalColumn,
    numberColumn("SD", "sd"),
    numberColumn("Least", "min"),
    numberColumn("Lower quartile", "q1"),
    numberColumn("Median", "median"),
    numberColumn("Upper quartile", "q3"),
    numberColumn("Most", "max"),
  ];
  const failed = runs.failed > 0 ? ` ${counted(runs.failed, "run")} failed.` : "";
  return (
    <Card title="Outcomes" note={`Over ${counted(runs.counted, "replicate")}.${failed}`}>
      <DataTable label="Table of outcomes" columns={columns} rows={rowsOf(table)} />
    </Card>
  );
}

export function ConditionSection(props: {
  scope: Scope;
  model: string;
  condition: number;
  conditions: number;
  target?: Target;
}) {
  const { condition, conditions, target } = props;
  const model = useModel(props.model);
  const View = model?.View ?? PlainView;
  const scope = { ...props.scope, path: `${props.scope.path}/conditions/${condition}` };
  const answer = useAnswer<Condition>(scope.path, scope.refresh);
  return (
    <div class="stack condition">
      {conditions > 1 && (
        <div class="condition-bar">
          <Stepper
            label="Condition"
            value={condition}
            max={lastOf(props.scope.path, conditions)}
            onChange={chooseCondition}
          />
          {answer.data?.columns.map((column, i) => {
            const cell = answer.data?.cells[i] ?? "";
            return (
              <span key={column} class="chip" title={cell}>
                {column !== NAME_COLUMN && shortKey(column)}{" "}
                <strong>{cellText(column, cell)}</strong>
              </span>
            );
          })}
        </div>
      )}
      <Loaded answer={answer} what="the results">
        {(data) => (
          <>
            {target && (
              <Fit scope={scope} condition={data} target={target} sum={model?.sumOfSeries} />
            )}
            <View key={condition} scope={scope} condition={data} />
            <Outcomes table={data.outcomes} runs={data.runs} />
          </>
        )}
      </Loaded>
    </div>
  );
}
