import type { Target } from "../../api/types";
import type { Model } from "../../model/model";
import { counted, number } from "../../ui/format";
import { SearchView } from "./search-view";
import type { SearchCondition } from "./types";

const MOST_VALUES_OF_COURSE = 20_000;

function fitNote({ best, goals, runs }: SearchCondition): string {
  const searches = counted(runs.done + runs.partial, "search", "searches");
  return `It is the best candidate of ${searches}, from replicate ${best?.replicate}, with a ${goals[0].measure} of ${number(best?.value)}. The line only joins its values at the data's times.`;
}

function whyNoFit({ best }: SearchCondition, { steps, series }: Target) {
  if (!best) return undefined;
  return steps.length * Object.keys(series).length > MOST_VALUES_OF_COURSE
    ? `a search keeps no course for a target of more than ${number(MOST_VALUES_OF_COURSE)} values`
    : "the release of deme that found the best candidate did not keep its course";
}

export const optimize: Model = {
  name: "optimize",
  title: "Search",
  View: SearchView,
  fitNote,
  whyNoFit,
  form: {},
};
