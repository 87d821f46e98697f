import { useCallback } from "preact/hooks";
import { numberIn, type Row, rowsOf } from "../api/table";
import type { EcosystemCondition, RunsPage, Species, Table } from "../api/types";
import { numberColumn } from "../job/condition";
import { RunsCard } from "../job/runs-card";
import type { Scope } from "../job/scope";
import { ChartCard } from "../ui/chart";
import { Card, Stepper } from "../ui/controls";
import { type Curve, type CurvePoint, curvesPlot } from "../ui/curves";
import { type Column, DataTable } from "../ui/data-table";
import { counted } from "../ui/format";
import { indexIn, setQuery } from "../ui/route";
import { Empty } from "../ui/states";
import { Replay } from "./replay";

/** A curve for each species that has something to show. */
function speciesCurves(
  table: Table,
  species: Species[],
  pointOf: (row: Row) => Omit<CurvePoint, "x">,
): Curve[] {
  const rows = rowsOf(table);
  return species
    .map(({ name, colour }) => ({
      name,
      colour,
      points: rows
        .filter((row) => row.species === name)
        .map((row) => ({ x: numberIn(row, "day"), ...pointOf(row) })),
    }))
    .filter(({ points }) => points.some(({ y }) => y > 0));
}

const withInterval = (column: string) => (row: Row) => ({
  y: numberIn(row, column),
  low: numberIn(row, "ci_low"),
  high: numberIn(row, "ci_high"),
});

/** Until a first extinction every species has the same band, and they would only muddy each other. */
const withIntervalOnceFalling = (row: Row) =>
  row.survival === 1 ? { y: 1 } : withInterval("survival")(row);

function withSpread(row: Row) {
  const [y, spread] = [numberIn(row, "mean_speed"), numberIn(row, "sd_speed")];
  return { y, low: y - spread, high: y + spread };
}

function Charts({ condition }: { condition: EcosystemCondition }) {
  const { summary, extinction, runs } = condition;
  const { species, days } = condition.ecosystem;
  const shown = runs.done + runs.partial;
  const populations = useCallback(
    () =>
      curvesPlot(speciesCurves(summary, species, withInterval("mean")), {
        x: "Day",
        y: "Creatures",
        xEnd: days,
      }),
    [summary, species, days],
  );
  const survival = useCallback(
    () =>
      curvesPlot(speciesCurves(extinction, species, withIntervalOnceFalling), {
        x: "Day",
        y: "Runs in which it lives on",
        xEnd: days,
        steps: true,
        share: true,
      }),
    [extinction, species, days],
  );
  const speeds = useCallback(
    () =>
      curvesPlot(speciesCurves(summary, species, withSpread), { x: "Day", y: "Speed", xEnd: days }),
    [summary, species, days],
  );
  return (
    <div class="columns">
      <ChartCard
        title="Populations"
        note={shown > 1 ? `Means of ${counted(shown, "run")}, with 95% intervals.` : "Of one run."}
        draw={populations}
      />
      {runs.counted > 1 && (
        <ChartCard
          title="Extinction"
          note="Kaplan–Meier curves, with 95% intervals from the first extinction."
          draw={survival}
        />
      )}
      {summary.columns.includes("mean_speed") && (
        <ChartCard
          title="Speed"
          note="Each species' mean, with one standard deviation among its creatures."
          draw={speeds}
        />
      )}
    </div>
  );
}

function RunTable({
  page,
  species,
  current,
}: {
  page: RunsPage;
  species: Species[];
  current: number;
}) {
  const watch = (replicate: number) => {
    setQuery({ replicate });
    document.getElementById("replay")?.scrollIntoView({ block: "nearest" });
  };
  const columns: Column<Row>[] = [
    {
      title: "Replicate",
      cell: (row) => (
        <button
          class="link"
          aria-label={`Replay replicate ${row.replicate}`}
          onClick={() => watch(numberIn(row, "replicate"))}
        >
          {row.replicate}
        </button>
      ),
    },
    {
      title: "Status",
      cell: (row) =>
        row.failure ? <span class="fault wrap">Failed: {row.failure}</span> : row.status,
    },
    { title: "Dominant", cell: (row) => row.dominant ?? "–" },
    numberColumn("Days", "days"),
    ...species.map(({ name }) => numberColumn(name, `final_${name}`)),
  ];
  return (
    <DataTable
      label="Table of runs"
      columns={columns}
      rows={rowsOf(page)}
      isCurrent={(row) => row.replicate === current}
    />
  );
}

export function EcosystemView({
  scope,
  condition,
}: {
  scope: Scope;
  condition: EcosystemCondition;
}) {
  const { ecosystem, replicates } = condition;
  const replicate = indexIn(scope.query, "replicate", replicates) ?? 0;
  const run = `${scope.path}/runs/${replicate}`;
  const hasCurves = condition.summary.rows.length > 0;
  const chooser = replicates > 1 && (
    <Stepper
      label="Replicate"
      value={replicate}
      max={replicates - 1}
      onChange={(value) => setQuery({ replicate: value })}
    />
  );
  return (
    <>
      <div id="replay">
        <Card
          title="Replay"
          note="One run, computed again from its seed. Green dots are food, and a green ring is a meal."
          tools={chooser}
        >
          {ecosystem.days > 0 ? (
            <Replay key={run} run={run} settings={ecosystem} />
          ) : (
            <Empty title="This run has no days to replay" />
          )}
        </Card>
      </div>
      {hasCurves ? (
        <Charts condition={condition} />
      ) : (
        <Card title="Populations">
          <Empty title="No results yet">
            Charts appear once a run has results. The replay needs none.
          </Empty>
        </Card>
      )}
      {(hasCurves || condition.runs.failed > 0) && (
        <RunsCard
          title="Runs"
          note="Final populations. Choose a replicate to replay it."
          scope={scope}
          replicates={replicates}
        >
          {(page) => <RunTable page={page} species={ecosystem.species} current={replicate} />}
        </RunsCard>
      )}
    </>
  );
}
