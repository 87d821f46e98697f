import type { Key, Schema } from "../api/types";
import type { Upload } from "../api/upload";
import type { FormLayout } from "../model/model";
import { sentence, shortKey } from "../ui/format";

/** Where the end of a key would be mistaken for a model's. */
const OWN_LABELS: Record<string, string> = { "record.population": "Generations to list" };

export interface Field extends Key {
  label: string;
  /** The heading that it stands under. */
  group: string;
  /** Whether its group is in sight at once. */
  isOpen: boolean;
  /** Whether it is one of the model's keys, which can be swept. */
  ofModel: boolean;
  /** Its value, which may be empty, if that is not the user's to choose. */
  fixed?: string;
}

export interface Axis {
  key: string;
  values: string;
}

/** What the user has put into a model's form, by path. */
export interface Draft {
  values: Record<string, string>;
  files: Record<string, Upload | undefined>;
  axes: Axis[];
  /** Files that the experiment needs, though no field names them. */
  others: Upload[];
}

export const BLANK: Draft = { values: {}, files: {}, axes: [], others: [] };

const RUN_KEYS = ["name", "seed", "replicates"];
/** Designs other than a sweep are for an experiment file. */
const NOT_IN_FORM = /^sample\.|^model_version$|^target$/;
const CONTAINERS = ["section", "list", "mapping"];

/** A list stands for its first item, as it does in an experiment file. */
function valueAt(root: unknown, path: string): unknown {
  return path.split(".").reduce((node, part) => {
    const section: unknown = Array.isArray(node) ? node[0] : node;
    return (section as Record<string, unknown> | undefined)?.[part];
  }, root);
}

/** Empty unless `settings` has a plain value at `path`. */
export function textAt(settings: unknown, path: string): string {
  const value = valueAt(settings, path);
  return value === undefined || typeof value === "object" ? "" : String(value);
}

/** A path with `<placeholders>`, for the first item and each entry that the defaults have. */
function pathsOf(pattern: string, defaults: unknown): string[] {
  const [, before, after = ""] = /^(.*?)\.<[^>]*>(.*)$/.exec(pattern) ?? [];
  if (before === undefined) return [pattern];
  const container = valueAt(defaults, before) ?? {};
  const paths = Array.isArray(container)
    ? [before + after]
    : Object.keys(container).map((name) => `${before}.${name}${after}`);
  return paths.flatMap((path) => pathsOf(path, defaults));
}

function placeOf(key: string, ofModel: boolean, layout: FormLayout) {
  const [section = "", ...rest] = key.split(".");
  if (!ofModel && RUN_KEYS.includes(key)) return { group: "Experiment", isOpen: true };
  if (ofModel && (layout.first?.includes(key) ?? rest.length === 0)) {
    return { group: "Model", isOpen: true };
  }
  if (rest.length === 0)
    return { group: ofModel ? "More of the model" : "Scheduling", isOpen: false };
  const group = layout.headings?.[section] ?? sentence(section);
  return { group, isOpen: !!layout.open?.includes(section) };
}

export function fieldsOf(schema: Schema, model: string, layout: FormLayout): Field[] {
  const defaults = schema.defaults[model];
  const fixed = layout.fixed?.(schema.variables) ?? {};
  const isOthers = (path: string) => {
    const [section = ""] = path.split(".");
    return section !== model && schema.models.includes(section);
  };
  const rank = (field: Field) =>
    (field.ofModel && layout.first?.indexOf(shortKey(field.path))) || 0;
  const fields = schema.keys
    .filter(
      ({ type, path }) => !CONTAINERS.includes(type) && !NOT_IN_FORM.test(path) && !isOthers(path),
    )
    .flatMap((info) => pathsOf(info.path, defaults).map((path) => ({ ...info, path })))
    .map((info) => {
      const ofModel = info.path.startsWith(`${model}.`);
      const key = ofModel ? shortKey(info.path) : info.path;
      return {
        ...info,
        ...placeOf(key, ofModel, layout),
        ofModel,
        fixed: ofModel ? fixed[key] : undefined,
        default: info.default || textAt(defaults, info.path),
        label:
          (ofModel && layout.label?.(key)) ||
          OWN_LABELS[key] ||
          sentence(key.split(".").at(-1) ?? ""),
      };
    });
  const first = fields.filter(({ group }) => group === "Model").sort((a, b) => rank(a) - rank(b));
  return fields.map((field) => (field.group === "Model" && first.shift()) || field);
}

const listIn = (text: string): string[] =>
  text
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);

/** "1, 2, 5" is a list, and "0 to 1 step 0.1" a range. */
function axisValues(text: string): unknown {
  const range = /^\s*(\S+)\s+to\s+(\S+)\s+step\s+(\S+)\s*$/i.exec(text);
  return range ? { from: range[1], to: range[2], step: range[3] } : listIn(text);
}

/** The experiment file for a form. Values stay as they were typed, and deme's reader judges them. */
export function experimentOf(model: string, fields: Field[], draft: Draft, layout: FormLayout) {
  const experiment: Record<string, unknown> = { [model]: {} };
  const uploads = [...draft.others];
  for (const { path, ofModel, fixed, default: usual } of fields) {
    const file = draft.files[path];
    // Files from two folders may have one name.
    const isTaken = uploads.some(({ name }) => name === file?.name);
    const upload = file && {
      ...file,
      isBound: true,
      name: isTaken ? `${path}/${file.name}` : file.name,
    };
    if (upload) uploads.push(upload);
    const typed = draft.axes.some(({ key }) => key === path) ? "" : draft.values[path]?.trim();
    const always = ofModel && layout.alwaysGiven?.test(shortKey(path));
    const value = fixed ?? upload?.name ?? (typed || (always && usual));
    if (!value) continue;
    const parts = path.split(".");
    const last = parts.pop() ?? "";
    const section = parts.reduce((node, part) => (node[part] ??= {}) as typeof node, experiment);
    section[last] = value;
  }
  if (draft.axes.length > 0) {
    experiment.sweep = Object.fromEntries(
      draft.axes.map(({ key, values }) => [key, axisValues(values)]),
    );
  }
  return { text: JSON.stringify(experiment, null, 1), uploads };
}

/** Whether an error about `key` belongs beside the field at `path`. */
export const isAbout = (key: string | undefined, path: string): boolean =>
  `${key ?? ""}.`.replaceAll(".0.", ".").startsWith(`${path}.`);
