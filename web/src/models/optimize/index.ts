import type { Model } from "../../model/model";
import { SearchView } from "./search-view";

export const optimize: Model = { name: "optimize", title: "Search", View: SearchView, form: {} };
