import { after, before, describe } from "node:test";
import { clusterTests } from "./cluster.js";
import { creatureTests } from "./creatures.js";
import { ecosystemTests } from "./ecosystem.js";
import { folderTests } from "./folders.js";
import { formTests } from "./form.js";
import { Lab } from "./harness.js";
import { plainTests } from "./plain.js";
import { reportTests } from "./reports.js";
import { searchTests } from "./searches.js";
import { sharingTests } from "./sharing.js";
import { truthTests } from "./truth.js";

// All share one browser and one cluster, which take longer to start than most tests do to run.
describe("the dashboard", () => {
  const lab = new Lab();
  before(() => lab.open());
  after(() => lab.close());
  const parts = [
    clusterTests,
    sharingTests,
    formTests,
    creatureTests,
    ecosystemTests,
    folderTests,
    reportTests,
    searchTests,
    truthTests,
  ];
  for (const addTests of parts) addTests(lab);
});

describe("the dashboard of a third model", () => {
  const lab = new Lab("DEME_WITH_WALK");
  before(() => lab.open());
  after(() => lab.close());
  plainTests(lab);
});
