// What shared code knows of a model. Each folder of models/ makes one of these.
import { type ComponentChildren, type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Condition, Target } from "../api/types";
import type { Scope } from "./scope";

export interface ViewProps<C extends Condition = Condition> {
  scope: Scope;
  condition: C;
}

/** How a model's keys stand in the form. Keys are dotted, and without the model's name. */
export interface FormLayout {
  /** Keys that are in sight at once. Without this, all that are in no section. */
  first?: string[];
  /** Sections that are in sight at once. */
  open?: string[];
  /** Headings of sections, where their names will not do. */
  headings?: Record<string, string>;
  label?: (key: string) => string | undefined;
  /** Keys that have no field, and their values, given the names of the server's variables. */
  fixed?: (variables: string[]) => Record<string, string>;
  /** Keys whose default would be lost if only their neighbours were given. */
  alwaysGiven?: RegExp;
}

export interface Model {
  /** Its key in an experiment. */
  name: string;
  title: string;
  /** One condition's results. The answer has whatever the model's C++ side adds to it. */
  View(props: ViewProps): ComponentChildren;
  /** What a sweep's page has besides its chart. */
  Overview?: ComponentType<{ scope: Scope }>;
  /** Keys that change what the measures mean, so that their values share no scale of colours. */
  kinds?: string[];
  /** What the line in a picture of the fit is, unless it is the mean course. */
  fitNote?(condition: Condition): string;
  /** Why a condition has no such picture, unless it has no results to draw. */
  whyNoFit?(condition: Condition, target: Target): string | undefined;
  form: FormLayout;
  /** The name by which a target means the sum of all its series. */
  sumOfSeries?: string;
  /** Pages of its own, which need a server. */
  pages?: { path: string; title: string; Page: ComponentType }[];
}

export const Models = createContext<readonly Model[]>([]);

/** Undefined for a model that has no folder, which gets the plain page. */
export const useModel = (name: string): Model | undefined =>
  useContext(Models).find((model) => model.name === name);
