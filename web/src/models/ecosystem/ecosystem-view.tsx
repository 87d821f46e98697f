import { useCallback } from "preact/hooks";
import { isAvailable, isReport } from "../../api/client";
import { numberIn, type Row, rowsOf } from "../../api/table";
import type { RunsPage, Table } from "../../api/types";
import type { EcosystemCondition, Species } from "./types";
import type { ViewProps } from "../../model/model";
import { RunsCard } from "../../model/runs";
import { ChartCard } from "../../ui/chart";
import { Card, Stepper } from "../../ui/controls";
import { basisOf, type Curve, type CurvePoint, curvesPlot, pointOf } from "../../ui/curves";
import { numberColumn, statusColumn } from "../../ui/data-columns";
import { type Column, DataTable } from "../../ui/data-table";
import { counted, runCount } from "../../ui/format";
import { indexIn, setQuery } from "../../ui/route";
import { Empty } from "../../ui/states";
import { Replay } from "./replay";

const NO_LIFE = "No creature has lived";

/** A branch and its day are of the last replicate. */
const chooseReplicate = (replicate: number): void => setQuery({ replicate, add: null, day: null });

/** A curve for each species that has something to show. */
function speciesCurves(
  table: Table,
  species: Species[],
  valuesOf: (row: Row) => Omit<CurvePoint, "x">,
): Curve[] {
  const rows = rowsOf(table);
  return species
    .map(({ name, colour }) => ({
      name,
      colour,
      points: rows
        .filter((row) => row.species === name)
        .map((row) => ({ x: numberIn(row, "day"), ...valuesOf(row) })),
    }))
    .filter(({ points }) => points.some(({ y }) => y > 0));
}

const withCount = (row: Row) => pointOf(row, "day", "mean");

/** Until a first extinction every species has the same band, and they would only muddy each other. */
const withIntervalOnceFalling = (row: Row) =>
  row.survival === 1 ? { y: 1 } : pointOf(row, "day", "survival");

function withSpread(row: Row) {
  const [y, spread] = [numberIn(row, "mean_speed"), numberIn(row, "sd_speed")];
  return { y, low: y - spread, high: y + spread };
}

function Charts({ condition }: { condition: EcosystemCondition }) {
  const { summary, extinction, runs } = condition;
  const { species, days } = condition.ecosystem;
  const shown = runs.done + runs.partial;
  const populations = useCallback(
    (width: number) => {
      const axes = { x: "Day", y: "Creatures", xEnd: days, empty: NO_LIFE };
      return curvesPlot(speciesCurves(summary, species, withCount), axes, width);
    },
    [summary, species, days],
  );
  const survival = useCallback(
    (width: number) => {
      const curves = speciesCurves(extinction, species, withIntervalOnceFalling);
      const axes = { x: "Day", y: "Runs in which it lives on", xEnd: days, empty: NO_LIFE };
      return curvesPlot(curves, { ...axes, steps: true, share: true }, width);
    },
    [extinction, species, days],
  );
  const speeds = useCallback(
    (width: number) => {
      const axes = { x: "Day", y: "Speed", xEnd: days, empty: NO_LIFE };
      return curvesPlot(speciesCurves(summary, species, withSpread), axes, width);
    },
    [summary, species, days],
  );
  return (
    <div class="columns">
      <ChartCard
        title="Populations"
        note={basisOf(rowsOf(summary).map(withCount))}
        draw={populations}
      />
      {runs.counted > 1 && (
        <ChartCard
          title="Extinction"
          note={`Kaplan–Meier curves of ${counted(runs.counted, "finished run")}, with 95% intervals from the first extinction.`}
          draw={survival}
        />
      )}
      {summary.columns.includes("mean_speed") && (
        <ChartCard
          title="Speed"
          note={`Each species' mean and standard deviation, over its creatures in ${runCount(shown, runs.partial > 0)}.`}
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
    chooseReplicate(replicate);
    document.getElementById("replay")?.scrollIntoView({ block: "nearest" });
  };
  const columns: Column<Row>[] = [
    {
      title: "Replicate",
      cell: (row) =>
        isReport ? (
          row.replicate
        ) : (
          <button
            class="link"
            aria-label={`Replay replicate ${row.replicate}`}
            onClick={() => watch(numberIn(row, "replicate"))}
          >
            {row.replicate}
          </button>
        ),
    },
    statusColumn,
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

export function EcosystemView({ scope, condition }: ViewProps<EcosystemCondition>) {
  const { ecosystem, replicates } = condition;
  const replicate = indexIn(scope.query, "replicate", replicates) ?? 0;
  const run = `${scope.path}/runs/${replicate}`;
  const hasCurves = condition.summary.rows.length > 0;
  const chooser = replicates > 1 && !isReport && (
    <Stepper label="Replicate" value={replicate} max={replicates - 1} onChange={chooseReplicate} />
  );
  return (
    <>
      <div id="replay">
        <Card
          title="Replay"
          note="One run, computed again from its seed. Green dots are food, and a green ring is a meal."
          tools={chooser}
        >
          {ecosystem.days === 0 ? (
            <Empty title="This run has no days to replay" />
          ) : isAvailable(`${run}/days/1`) ? (
            <Replay key={run} run={run} settings={ecosystem} query={scope.query} />
          ) : (
            <Empty title="Not in this report">
              It replays the first run of condition 0. <code>deme view</code> replays any.
            </Empty>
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
          note={`Final populations.${isReport ? "" : " Choose a replicate to replay it."}`}
          scope={scope}
          replicates={replicates}
        >
          {(page) => <RunTable page={page} species={ecosystem.species} current={replicate} />}
        </RunsCard>
      )}
    </>
  );
}
