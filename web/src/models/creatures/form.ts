import type { FormLayout } from "../../model/model";

const OF_ALGORITHM = { ga: /^(elites|tournament)$/, afpo: /^afpo\./, map_elites: /^map_elites\./ };
const LABELS: Record<string, string> = { "terrain.kind": "Terrain" };

export const form: FormLayout = {
  first: [
    "algorithm",
    "population",
    "generations",
    "evolve_body",
    "objective",
    "terrain.kind",
    "start_from",
    "body",
  ],
  headings: { afpo: "AFPO", map_elites: "MAP-Elites" },
  label: (key) => LABELS[key],
  applies(key, valuesOf) {
    const algorithm = Object.entries(OF_ALGORITHM).find(([, keys]) => keys.test(key))?.[0];
    if (algorithm) return valuesOf("algorithm").includes(algorithm);
    if (key.startsWith("terrain.") && key !== "terrain.file") return !valuesOf("terrain.file")[0];
    return true;
  },
};
