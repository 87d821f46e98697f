import { numberIn, type Row, rowsOf } from "../api/table";
import type { Condition, Table } from "../api/types";
import { useAnswer } from "../api/use-answer";
import { EvolutionView } from "../creatures/evolution-view";
import { EcosystemView } from "../ecosystem/ecosystem-view";
import { Card, Stepper } from "../ui/controls";
import { type Column, DataTable } from "../ui/data-table";
import { counted, number, shortKey } from "../ui/format";
import { setQuery } from "../ui/route";
import { Loaded } from "../ui/states";
import type { Scope } from "./scope";

export const chooseCondition = (condition: number): void =>
  setQuery({ condition, replicate: null });

export const intervalIn = (row: Row): string =>
  row.ci_low === null
    ? "–"
    : `${number(numberIn(row, "ci_low"))} to ${number(numberIn(row, "ci_high"))}`;

export const numberColumn = (title: string, column: string): Column<Row> => ({
  title,
  cell: (row) => number(numberIn(row, column)),
  numeric: true,
});

function Outcomes({ table, runs }: { table: Table; runs: Condition["runs"] }) {
  if (table.rows.length === 0) return null;
  const columns: Column<Row>[] = [
    { title: "Measure", cell: (row) => <code>{row.measure}</code> },
    numberColumn("n", "n"),
    numberColumn("Mean", "mean"),
    { title: "95% interval", cell: intervalIn, numeric: true },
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

export function ConditionSection(props: { scope: Scope; condition: number; conditions: number }) {
  const { condition, conditions } = props;
  const scope = { ...props.scope, path: `${props.scope.path}/conditions/${condition}` };
  const answer = useAnswer<Condition>(scope.path, scope.refresh);
  return (
    <div class="stack condition">
      {conditions > 1 && (
        <div class="condition-bar">
          <Stepper
            label="Condition"
            value={condition}
            max={conditions - 1}
            onChange={chooseCondition}
          />
          {answer.data?.columns.map((column, i) => (
            <span key={column} class="chip">
              {shortKey(column)} <strong>{answer.data?.cells[i]}</strong>
            </span>
          ))}
        </div>
      )}
      <Loaded answer={answer} what="the results">
        {(data) => (
          <>
            {"ecosystem" in data ? (
              <EcosystemView key={condition} scope={scope} condition={data} />
            ) : (
              <EvolutionView key={condition} scope={scope} condition={data} />
            )}
            <Outcomes table={data.outcomes} runs={data.runs} />
          </>
        )}
      </Loaded>
    </div>
  );
}
