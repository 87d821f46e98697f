import { useCallback } from "preact/hooks";
import { ChartCard, type Figure } from "../../ui/chart";
import { Select } from "../../ui/controls";
import { fixed, number, sentence } from "../../ui/format";
import { type HeatCell, heatMap } from "../../ui/heat-map";
import type { Elite, EvolutionSettings, Range } from "./types";

type Axes = EvolutionSettings["archive"];

export const nameOf = ({ x, y }: Pick<Elite, "x" | "y">): string => `elite-${x}-${y}`;

function archivePlot(elites: Elite[], axes: Axes, chosen: string, width: number): Figure<string> {
  const bins = Array.from({ length: axes.bins }, (_, i) => i);
  const byName = new Map(elites.map((elite) => [nameOf(elite), elite]));
  const cellAt = (x: number, y: number): HeatCell<string> => {
    const name = nameOf({ x, y });
    const elite = byName.get(name);
    const tip = `Cell ${x}, ${y}\n${elite ? `Selected fitness ${number(elite.fitness)}` : "Empty"}`;
    return {
      x,
      y,
      value: elite?.fitness ?? NaN,
      tip,
      pick: elite && name,
      isCurrent: name === chosen,
    };
  };
  const axis = (name: string, [min, max]: Range) => {
    const side = (max - min) / axes.bins;
    const decimals = Math.min(20, Math.max(0, Math.ceil(-Math.log10(side / 10) - 1e-9)));
    const labels = bins.map((i) => fixed(min + (i + 0.5) * side, decimals));
    return { title: sentence(name), labels, isScale: true };
  };
  const cells = bins.flatMap((x) => bins.map((y) => cellAt(x, y)));
  return heatMap(
    cells,
    {
      across: axis(axes.x, axes.x_range),
      up: axis(axes.y, axes.y_range),
      measure: "Selected fitness",
    },
    width,
  );
}

export function Archive(props: {
  elites: Elite[];
  axes: Axes;
  chosen: string;
  /** Absent where the cells cannot be played. */
  onChoose?: (name: string) => void;
}) {
  const { elites, axes, chosen, onChoose } = props;
  const draw = useCallback(
    (width: number) => archivePlot(elites, axes, chosen, width),
    [elites, axes, chosen],
  );
  const options = elites.map(
    (elite) => [nameOf(elite), `${elite.x}, ${elite.y}: ${fixed(elite.fitness)}`] as const,
  );
  return (
    <ChartCard
      title="Archive"
      note={`The best creature of each kind, as the search saw it.${onChoose ? " Click a cell to watch it." : ""}`}
      tools={
        onChoose && (
          <Select
            label="Cell"
            value={chosen}
            options={[["best", "champion"], ...options]}
            onChange={onChoose}
          />
        )
      }
      draw={draw}
      onPick={onChoose}
    />
  );
}
