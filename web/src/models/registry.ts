import type { Model } from "../model/model";
import { creatures } from "./creatures";
import { ecosystem } from "./ecosystem";
import { optimize } from "./optimize";

/** The only list of the models that have views of their own. The form opens on the first. */
export const MODELS: readonly Model[] = [creatures, ecosystem, optimize];
