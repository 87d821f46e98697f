import type { FormLayout } from "../../model/model";

const LABELS: Record<string, string> = { "terrain.kind": "Terrain", task: "Evolution Gym task" };

export const form: FormLayout = {
  first: [
    "task",
    "brain",
    "algorithm",
    "population",
    "generations",
    "max_steps",
    "evolve_body",
    "objective",
    "terrain.kind",
    "start_from",
    "body",
    "world",
  ],
  headings: {
    afpo: "AFPO",
    map_elites: "MAP-Elites",
    cma_es: "CMA-ES",
    ppo: "PPO",
    evogym_ga: "Evolution Gym's GA",
  },
  label: (key) => LABELS[key],
  // With a folder to look in, the reader asks for each world that is not built in.
  fixed: (variables) => ({ worlds: variables.includes("DEME_WORLDS") ? "" : "sim_files" }),
};
