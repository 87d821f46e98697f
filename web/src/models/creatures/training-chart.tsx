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

/** One of PPO's figures at a time, since their scales differ. */
export function TrainingChart({ table }: { table: Table }) {
  const [figure, setFigure] = useState<Figure>("training_score");
  const draw = useCallback(
    (width: number) => {
      const points = rowsOf(table).map((row) => pointOf(row, "generation", figure));
      const options = { x: "Generation", y: FIGURES[figure] };
      return curvesPlot([{ name: "mean", colour: ACCENT, points }], options, width);
    },
    [table, figure],
  );
  const options = Object.entries(FIGURES) as [Figure, string][];
  const tools = <Select label="Figure" value={figure} options={options} onChange={setFigure} />;
  return <ChartCard title="Training" note="How PPO is doing." tools={tools} draw={draw} />;
}
