import type { Job, Key, Schema } from "../api/types";
import { sentence, shortKey } from "../ui/format";

export type Model = Job["model"];

export interface Field extends Key {
  label: string;
  /** The heading that it stands under. */
  group: string;
}

export const RUN_GROUP = "Experiment";
export const MODEL_GROUP = "Model";
const MORE_GROUP = "More of the model";
const PROPER_NAMES: Record<string, string> = { afpo: "AFPO", map_elites: "MAP-Elites" };
const POPULATION = "ecosystem.population.";

const FIRST_KEYS: Record<string, string[]> = {
  [RUN_GROUP]: ["name", "seed", "replicates"],
  [MODEL_GROUP]: [
    ...["days", "food", "world_size", "meal_time", "tick_rate", "mixing"].map(
      (key) => `ecosystem.${key}`,
    ),
    ...[
      "algorithm",
      "population",
      "generations",
      "evolve_body",
      "objective",
      "terrain.0.kind",
      "start_from",
    ].map((key) => `evolution.${key}`),
  ],
};

/** Lists, designs and binary files are for an experiment file. */
const NOT_IN_FORM = /<|^sample\.|^model_version$|\.body$|\.file$|\.(shares|mutates_to)\./;
const CONTAINERS = ["section", "list", "mapping"];

function valueAt(root: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((node, part) => (node as Record<string, unknown> | undefined)?.[part], root);
}

function groupOf(path: string, model: Model): string {
  const first = Object.keys(FIRST_KEYS).find((group) => FIRST_KEYS[group]?.includes(path));
  if (first) return first;
  const [section = "", ...rest] = shortKey(path).split(".");
  if (rest.length > 0) return PROPER_NAMES[section] ?? sentence(section);
  return path.startsWith(model) ? MORE_GROUP : "Scheduling";
}

function labelOf(path: string): string {
  if (path.endsWith("terrain.0.kind")) return "Terrain";
  const parts = shortKey(path).split(".");
  return sentence(parts[0] === "species" ? parts.slice(1).join(" ") : (parts.at(-1) ?? ""));
}

/** The form's fields for a model, with the default experiment's species and first terrain. */
export function fieldsOf(schema: Schema, model: Model): Field[] {
  const defaults = schema.defaults[model];
  const species = Object.keys(valueAt(defaults, "ecosystem.species") ?? {});
  const other = model === "ecosystem" ? "evolution" : "ecosystem";
  return schema.keys
    .filter((key) => !CONTAINERS.includes(key.type) && !key.path.startsWith(other))
    .flatMap((key) => {
      const path = key.path.replace("terrain.<n>", "terrain.0");
      const paths = path.includes("<species>")
        ? species.map((name) => path.replace("<species>", name))
        : [path];
      return paths.map((one) => ({ ...key, path: one }));
    })
    .filter(({ path }) => !NOT_IN_FORM.test(path))
    .map((key) => ({
      ...key,
      default: key.default || String(valueAt(defaults, key.path) ?? ""),
      label: labelOf(key.path),
      group: groupOf(key.path, model),
    }));
}

export const isOpenAtFirst = (group: string): boolean =>
  [RUN_GROUP, MODEL_GROUP, "Population"].includes(group);

export interface Axis {
  key: string;
  values: string;
}

/** "1, 2, 5" is a list, and "0 to 1 step 0.1" a range. */
function axisValues(text: string): unknown {
  const range = /^\s*(\S+)\s+to\s+(\S+)\s+step\s+(\S+)\s*$/i.exec(text);
  if (range) return { from: range[1], to: range[2], step: range[3] };
  return text
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);
}

/** The experiment file for a form. Values stay as they were typed, and deme's reader judges them. */
export function experimentText(
  model: Model,
  fields: Field[],
  values: Record<string, string>,
  axes: Axis[],
): string {
  const experiment: Record<string, unknown> = { [model]: {} };
  for (const field of fields) {
    const value = values[field.path]?.trim() || field.default;
    // A species that is left out would start at 0.
    if (value === field.default && !field.path.startsWith(POPULATION)) continue;
    const parts = field.path.replace("terrain.0", "terrain").split(".");
    const last = parts.pop() ?? "";
    const section = parts.reduce((node, part) => (node[part] ??= {}) as typeof node, experiment);
    section[last] = value;
  }
  const swept = axes.filter(({ key }) => key);
  if (swept.length > 0) {
    experiment.sweep = Object.fromEntries(swept.map((axis) => [axis.key, axisValues(axis.values)]));
  }
  return JSON.stringify(experiment, null, 1);
}

/** Whether an error about `key` belongs beside the field at `path`. */
export const isAbout = (key: string | undefined, path: string): boolean =>
  `${key ?? ""}.`
    .replace("terrain.0", "terrain")
    .startsWith(`${path.replace("terrain.0", "terrain")}.`);
