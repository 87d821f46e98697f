// What is known of a champion's scores, in sentences.
import { counted, fixed, number } from "../../ui/format";
import type { Champion } from "./types";

/** What the checks found, beside the score that they were held against. */
function checksOf(champion: Champion): string {
  const { fine_fitness: fine, nudged_fitness: nudged, noiseless_fitness: noiseless } = champion;
  if (fine === undefined && nudged === undefined) return " It is checked when its run ends.";
  const scores = (value?: number | null) =>
    value === null ? "is invalid" : `scores ${fixed(value)}`;
  const plain = scores(
    noiseless === undefined ? (champion.selected_fitness ?? champion.fitness) : noiseless,
  );
  const second =
    nudged === undefined
      ? `at a quarter of the time step it ${scores(fine)}`
      : `from a nudged start it ${scores(nudged)}; its deepest penetration is ${fixed(champion.deepest_penetration)} voxels`;
  return ` One trial without noise ${plain}, and ${second}.`;
}

export function verdictOn(champion: Champion, bestEpisode?: number): string {
  const { fitness, selected_fitness: selected, fresh_trials: trials, measures = {} } = champion;
  const born = `The champion is from generation ${number(champion.generation)}`;
  if (fitness === null) {
    return `${born}. Its selected fitness is ${fixed(selected)}; fresh trials score it when the run ends.`;
  }
  const measured = Object.entries(measures).map(([name, value]) => `${name} ${number(value)}`);
  return [
    `${born}, and has a fitness of ${fixed(fitness)}`,
    trials && ` over ${counted(trials, "fresh trial")}`,
    selected !== undefined && selected !== fitness && ` (selected fitness ${fixed(selected)})`,
    ".",
    checksOf(champion),
    measured.length > 0 && ` Measures: ${measured.join(", ")}.`,
    bestEpisode !== undefined &&
      ` The run's best episode without noise or a nudge scored ${fixed(bestEpisode)}.`,
  ]
    .filter(Boolean)
    .join("");
}
