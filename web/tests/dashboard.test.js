import { after, before, describe } from "node:test";
import { clusterTests } from "./cluster.js";
import { creatureTests } from "./creatures.js";
import { ecosystemTests } from "./ecosystem.js";
import { folderTests } from "./folders.js";
import { Lab } from "./harness.js";

// All share one browser and one cluster, which take longer to start than most tests do to run.
describe("the dashboard", () => {
  const lab = new Lab();
  before(() => lab.open());
  after(() => lab.close());
  for (const addTests of [clusterTests, creatureTests, ecosystemTests, folderTests]) addTests(lab);
});
