import type { Model } from "../../model/model";
import { counted, number } from "../../ui/format";
import { SearchView } from "./search-view";
import type { SearchCondition } from "./types";

function fitNote({ best, goals, runs }: SearchCondition): string {
  const searches = counted(runs.done + runs.partial, "search", "searches");
  return `It is the best candidate of ${searches}, from replicate ${best?.replicate}, with a ${goals[0].measure} of ${number(best?.value)}. The line only joins its values at the data's times.`;
}

export const optimize: Model = {
  name: "optimize",
  title: "Search",
  View: SearchView,
  fitNote,
  form: {},
};
