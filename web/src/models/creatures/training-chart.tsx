import { useCallback, useState } from "preact/hooks";
import { rowsOf } from "../../api/table";
import type { Table } from "../../api/types";
import { ACCENT, ChartCard } from "../../ui/chart";
import { Select } from "../../ui/controls";
import { curvesPlot, pointOf } from "../../ui/curves";

const FIGURES = {
  training_score: "Score with noise",
  kl: "KL divergence",
  clip_fraction: "Clip fraction",
  entropy: "Entropy",
  explained_variance: "Explained variance",
};

type Figure = keyof typeof FIGURES;

/** One of PPO's figures at a time, since their scales differ. Nothing until it has any. */
export function TrainingChart({ table, runs }: { table: Table; runs: string }) {
  const [wanted, setFigure] = useState<Figure>();
  const options = (Object.entries(FIGURES) as [Figure, string][]).filter(([name]) => {
    const column = table.columns.indexOf(name);
    return table.rows.some((row) => typeof row?.[column] === "number");
  });
  const [figure = "kl"] = options.find(([name]) => name === wanted) ?? options[0] ?? [];
  const draw = useCallback(
    (width: number) => {
      const points = rowsOf(table).map((row) => pointOf(row, "generation", figure));
      const options = { x: "Generation", y: FIGURES[figure] };
      return curvesPlot([{ name: "mean", colour: ACCENT, points }], options, width);
    },
    [table, figure],
  );
  if (options.length === 0) return null;
  const tools = <Select label="Figure" value={figure} options={options} onChange={setFigure} />;
  return (
    <ChartCard
      title="Training"
      note={`How PPO is doing, over the networks of ${runs}.`}
      tools={tools}
      draw={draw}
    />
  );
}
