import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, csvRows, download, pointAndClick, see, type } from "./harness.js";

const census = (page) =>
  page.getByRole("group", { name: "Census" }).locator("td:nth-child(2)").allTextContents();
const finals = (run) => ["seeker", "raider", "swift", "titan"].map((name) => run[`final_${name}`]);

async function playToTheEnd(page) {
  await page.getByLabel("Speed").selectOption({ label: "×50" });
  await button(page, "Play").click();
  await see(page.locator(".world"), "the end");
}

export function ecosystemTests(lab) {
  it("replays a run to its stored outcome, and saves a branch that runs the same", async () => {
    const id = await lab.finish({ seed: 5, replicates: 3, ecosystem: { days: 8 } });
    const runs = await lab.table(id, "runs");
    await lab.visit(`#/jobs/${id}?replicate=2`, async (page) => {
      await playToTheEnd(page);
      assert.deepEqual(await census(page), finals(runs[2]));

      await type(page.getByLabel("Go to day"), 4);
      await button(page, "Skip the day").click();
      await see(page.locator(".world"), "Day 5");
      await page.getByLabel("of", { exact: true }).selectOption({ label: "titan" });
      await type(page.getByLabel("Add", { exact: true }), 60);
      await button(page, "Add next morning").click();
      await see(page, "Day 6: +60 titan");
      await playToTheEnd(page);
      const branched = await census(page);
      assert.notDeepEqual(branched, finals(runs[2]));

      const file = await download(page, page.getByRole("link", { name: "Save the branch" }));
      assert.match(file, /replicates: 1000\b/);
      await lab.deme("run", lab.write(file), "--set", "replicates=3", "--out", "branch");
      assert.deepEqual(finals(csvRows(lab.read("branch/runs.csv"))[2]), branched);
    });
  });

  it("tells of the creature, food or species that is clicked", async () => {
    const id = await lab.finish({ ecosystem: { days: 1, food: 1, population: { swift: 1 } } });
    const day = await (
      await fetch(`${lab.url}/api/v1/jobs/${id}/conditions/0/runs/0/days/1`)
    ).json();
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const inspector = page.getByRole("group", { name: "Inspector" });
      await inspector.waitFor();
      const world = page.getByRole("img", { name: "The world" });
      const scale = (await world.boundingBox()).width / 100;
      const click = ([x, y]) => world.click({ position: { x: x * scale, y: y * scale } });
      await click(day.food[0].at);
      await see(inspector, "Untouched");
      await click(day.creatures[0].at);
      await see(inspector, "Walking");
      await see(inspector, `Food at ${day.food[0].at.join(", ")}`);
      await page.getByRole("slider", { name: "Time of day" }).press("End");
      assert.match(await inspector.textContent(), /Sleeping.*Speed8Feed score1\.00/);
      await button(page, "raider").click();
      await see(inspector, "Share against seeker");
      assert.match(await inspector.textContent(), /Share against seeker0\.75/);
    });
  });

  it("maps a sweep of two keys, and shows the cell that is clicked", async () => {
    const sweep = { "ecosystem.food": [20, 40, 80], "ecosystem.meal_time": [1, 2] };
    const id = await lab.finish({
      replicates: 3,
      ecosystem: { days: 5, heredity: { speed_step: 1 } },
      sweep,
    });
    const outcomes = (await lab.table(id, "outcomes")).filter(
      (row) => row.measure === "final_seeker",
    );
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const conditions = card(page, "Conditions");
      const labels = conditions.locator("[aria-label=text] text");
      await labels.nth(5).waitFor();
      assert.deepEqual(
        (await labels.allTextContents()).map(Number),
        outcomes.map(({ mean }) => Number(Number(mean).toPrecision(3))),
      );
      await card(page, "Speed").waitFor();
      await pointAndClick(page, labels.nth(4));
      await see(page.locator(".condition-bar"), "food 80");
      await conditions.getByLabel("Up").selectOption({ label: "the measure" });
      await conditions.locator("[aria-label=line] path").waitFor({ state: "attached" });
      await see(card(page, "Extinction"), "titan");
    });
  });

  it("charts sensitivity", async () => {
    const factors = {
      "ecosystem.food": { from: 10, to: 90 },
      "ecosystem.reach": { from: 1, to: 1.1 },
    };
    const sample = { method: "morris", size: 6, measure: "total_population", factors };
    const id = await lab.finish({ ecosystem: { days: 4 }, sample });
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const factorNames = card(page, "Sensitivity").locator(
        "[aria-label='fy-axis tick label'] text",
      );
      await factorNames.first().waitFor();
      assert.deepEqual(await factorNames.allTextContents(), ["food", "reach"]);
    });
  });
}
