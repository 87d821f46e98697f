import type { Model } from "../../model/model";
import { EvaluatePage } from "./evaluate-page";
import { EvolutionView } from "./evolution-view";
import { form } from "./form";
import { Leaders } from "./leaders";
import "./styles.css";

export const creatures: Model = {
  name: "evolution",
  title: "Voxel creatures",
  View: EvolutionView,
  Overview: Leaders,
  kinds: ["task", "objective"],
  form,
  pages: [{ path: "evaluate", title: "Try a creature", Page: EvaluatePage }],
};
