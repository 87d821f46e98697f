import type { FormLayout } from "../../model/model";

const OF_ALGORITHM = {
  ga: /^(elites|tournament)$/,
  afpo: /^afpo\./,
  map_elites: /^map_elites\./,
  cma_es: /^cma_es\./,
  evogym_ga: /^evogym_ga\./,
};
// The algorithms that train with PPO, and the keys that they have no use for.
const WITHOUT_USE_IN: Record<string, RegExp> = {
  ppo: /^(population|crossover|evolve_body|brain)$|^(learning|mutation)\./,
  codesign:
    /^(population|crossover|encoding|brain|ppo\.(eval_steps|n_envs|anneal_steps))$|^(learning|mutation)\./,
  evogym_ga:
    /^(body|start_from|evolve_body|crossover|encoding|brain)$|^mutation\.|^learning\.(?!steps)/,
};
const OF_TASKS = /^(brain|world)$|^(give_up|rules)\./;
const OF_OWN_PHYSICS =
  /^(terrain|physics)\.|^(objective|terrain_score|settle_time|trial_time|ground_senses)$/;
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
  fixed: { worlds: "sim_files" },
  applies(key, valuesOf) {
    const algorithms = valuesOf("algorithm");
    const isUseless = (name: string) => WITHOUT_USE_IN[name]?.test(key);
    if (algorithms.length > 0 && algorithms.every(isUseless)) return false;
    if (/^(ppo\.|learning\.steps$)/.test(key)) {
      const implied = algorithms.some((name) => name in WITHOUT_USE_IN);
      return implied || valuesOf("learning.method").includes("ppo");
    }
    const algorithm = Object.entries(OF_ALGORITHM).find(([, keys]) => keys.test(key))?.[0];
    if (algorithm) return algorithms.includes(algorithm);
    const areTasks = valuesOf("task").map((task) => !/^(none)?$/i.test(task));
    if (OF_TASKS.test(key)) return areTasks.includes(true);
    if (OF_OWN_PHYSICS.test(key) && !areTasks.includes(false)) return false;
    if (key.startsWith("terrain.") && key !== "terrain.file") return !valuesOf("terrain.file")[0];
    return true;
  },
};
