import type { Model } from "../../model/model";
import { sentence } from "../../ui/format";
import { EcosystemView } from "./ecosystem-view";
import "./styles.css";

export const ecosystem: Model = {
  name: "ecosystem",
  title: "Ecosystem",
  View: EcosystemView,
  sumOfSeries: "total_population",
  form: {
    first: ["days", "food", "world_size", "meal_time", "tick_rate", "mixing"],
    open: ["population"],
    label: (key) => {
      const [section, species, ...rest] = key.split(".");
      if (section !== "species") return undefined;
      return sentence([species, ...rest].join(" ").replace(" shares ", " share against "));
    },
    // A species that is left out would start at 0.
    alwaysGiven: /^population\./,
  },
};
