// Usage: DEME=build/deme node downloads.js DIR
// Saves champions through the buttons of their pages, and in DIR/scores.json what each page says
// that they score. `scripts/compare-evogym downloads` plays them in Evolution Gym.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { downloadBytes, Lab, link } from "./harness.js";

/** Short, since the two programs round differently, and that grows in a long episode. */
const rules = { steps: 80 };
const SEARCHES = [
  { task: "Walker-v0", population: 16, generations: 6 },
  { task: "Carrier-v0", brain: "central", population: 16, generations: 6 },
  { task: "Climber-v0", algorithm: "codesign", generations: 0 },
];

const folder = process.argv[2];
const scores = [];
const lab = new Lab();
await lab.open();
try {
  for (const search of SEARCHES) {
    const id = await lab.finish({ evolution: { ...search, rules } });
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const stem = `${search.task}-c0-r0-best`;
      for (const file of ["robot.npz", "actions.npy"]) {
        const name = `${stem}-${file}`;
        writeFileSync(join(folder, name), await downloadBytes(page, link(page, `↓ ${file}`), name));
      }
      await page.getByRole("slider", { name: "Time" }).press("End");
      const readout = page.getByRole("group", { name: "Best so far" }).locator(".readout strong");
      const score = Number((await readout.textContent()).replace("−", "-"));
      scores.push({ task: search.task, stem, score });
    });
  }
} finally {
  await lab.close();
}
writeFileSync(join(folder, "scores.json"), JSON.stringify(scores));
