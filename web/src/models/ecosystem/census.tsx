import { useCallback } from "preact/hooks";
import type { Day, Species } from "./types";
import { Chart } from "../../ui/chart";
import { curvesPlot } from "../../ui/curves";
import { type Column, DataTable } from "../../ui/data-table";
import { fixed, number, percent } from "../../ui/format";
import { SpeciesName } from "./shapes";

/** The run so far: up to the morning of `day` or, `afterNight`, to its end. */
export function Census(props: {
  day: Day;
  afterNight: boolean;
  species: Species[];
  onSelect: (species: number) => void;
}) {
  const { day, afterNight, species, onSelect } = props;
  const measures = afterNight ? day.measures_after : day.measures_before;
  const of = (prefix: string, index: number) => measures[prefix + (species[index]?.name ?? "")];
  const alive = (index: number) =>
    afterNight
      ? of("final_", index)
      : day.creatures.filter((creature) => creature.species === index).length;
  const indices = species.map((_, i) => i);
  const columns: Column<number>[] = [
    {
      title: "Species",
      cell: (i) => (
        <button class="link" onClick={() => onSelect(i)}>
          <SpeciesName all={species} index={i} />
        </button>
      ),
    },
    { title: "Alive", cell: (i) => number(alive(i)), numeric: true },
    { title: "Survival", cell: (i) => percent(of("survival_rate_", i)), numeric: true },
    { title: "Births", cell: (i) => percent(of("birth_rate_", i)), numeric: true },
    { title: "Lifespan, days", cell: (i) => fixed(of("lifespan_", i), 1), numeric: true },
    { title: "Food eaten", cell: (i) => percent(of("food_share_", i)), numeric: true },
  ];
  const draw = useCallback(
    (width: number) => {
      const history = day.history.filter(([past]) => afterNight || past < day.day);
      const curves = species
        .map(({ name, colour }, i) => ({
          name,
          colour,
          points: history.map((row) => ({ x: row[0], y: row[i + 1] ?? 0 })),
        }))
        .filter(({ points }) => points.some(({ y }) => y > 0));
      return curvesPlot(
        curves,
        {
          x: "Day",
          y: "Population",
          xEnd: Math.max(10, day.day),
          height: 200,
          empty: "No creature has lived",
        },
        width,
      );
    },
    [day, afterNight, species],
  );

  const total = indices.reduce((sum, i) => sum + (alive(i) ?? 0), 0);
  // By the counts below, since the measure knows nothing of this morning's events.
  const most = Math.max(1, ...indices.map((i) => alive(i) ?? 0));
  const leading = species.filter((_, i) => alive(i) === most);
  const dominant = leading.length === 1 ? leading[0] : undefined;
  return (
    <>
      <h3>
        {afterNight ? "After the night" : "On the morning"} of day {number(day.day)}
      </h3>
      <dl class="facts large">
        <div>
          <dt>Creatures</dt>
          <dd>{number(total)}</dd>
        </div>
        {day.removed > 0 && (
          <div>
            <dt>Removed this morning</dt>
            <dd>{number(day.removed)}</dd>
          </div>
        )}
        <div>
          <dt>Dominant species</dt>
          <dd>{dominant?.name ?? "None"}</dd>
        </div>
        <div>
          <dt>Food eaten so far</dt>
          <dd>{percent(measures.food_share)}</dd>
        </div>
      </dl>
      <DataTable label="Census" columns={columns} rows={indices} />
      <Chart label="Chart: population of this run" draw={draw} />
    </>
  );
}
