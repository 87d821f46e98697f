import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import type { Elite, EvolutionSettings } from "../api/types";
import { heatScale } from "../job/sweep-plots";
import { ChartCard } from "../ui/chart";
import { Select } from "../ui/controls";
import { fixed, number, sentence } from "../ui/format";

type Axes = EvolutionSettings["archive"];

const MAX_LABELLED_BINS = 12;

export const nameOf = (elite: Elite): string => `elite-${elite.x}-${elite.y}`;

function archivePlot(elites: Elite[], axes: Axes, chosen: string): Plot.PlotOptions {
  const { scale, inkOn } = heatScale(elites.map(({ fitness }) => fitness));
  const edge = (axis: "x" | "y", offset: number) => (elite: Elite) =>
    (elite[axis] + offset) / axes.bins;
  const box = {
    x1: edge("x", 0),
    x2: edge("x", 1),
    y1: edge("y", 0),
    y2: edge("y", 1),
    inset: 0.5,
  };
  const middle = { x: edge("x", 0.5), y: edge("y", 0.5) };
  const axis = { domain: [0, 1], labelAnchor: "center", labelArrow: "none" } as const;
  return {
    height: 400,
    marginTop: 58,
    x: { ...axis, label: sentence(axes.x) },
    y: { ...axis, label: sentence(axes.y) },
    color: { ...scale, label: "Fitness" },
    marks: [
      Plot.frame({ fill: "#f4f5f7" }),
      Plot.rect(elites, { ...box, fill: "fitness" }),
      axes.bins > MAX_LABELLED_BINS
        ? null
        : Plot.text(elites, {
            ...middle,
            text: ({ fitness }) => fixed(fitness, 1),
            fill: ({ fitness }) => inkOn(fitness),
            fontSize: 11,
          }),
      Plot.rect(
        elites.filter((elite) => nameOf(elite) === chosen),
        { ...box, stroke: "#e8590c", strokeWidth: 2.5 },
      ),
      Plot.tip(
        elites,
        Plot.pointer({
          ...middle,
          title: ({ x, y, fitness }: Elite) => `Cell ${x}, ${y}\nFitness ${number(fitness)}`,
        }),
      ),
    ],
  };
}

export function Archive(props: {
  elites: Elite[];
  axes: Axes;
  chosen: string;
  onChoose: (name: string) => void;
}) {
  const { elites, axes, chosen, onChoose } = props;
  const draw = useCallback(() => archivePlot(elites, axes, chosen), [elites, axes, chosen]);
  const options = elites.map(
    (elite) => [nameOf(elite), `${elite.x}, ${elite.y}: ${fixed(elite.fitness)}`] as const,
  );
  return (
    <ChartCard
      title="Archive"
      note="The best creature of each kind. Click a cell to watch it."
      tools={
        <Select
          label="Cell"
          value={chosen}
          options={[["best", "champion"], ...options]}
          onChange={onChoose}
        />
      }
      draw={draw}
      onPick={(elite) => onChoose(nameOf(elite as Elite))}
    />
  );
}
