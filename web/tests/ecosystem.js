import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, clickOffCentre, csvRows, download, field, see, type } from "./harness.js";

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
    const series = await lab.table(id, "series");
    const onDay = (day) =>
      series
        .filter((row) => row.replicate === "2" && Number(row.day) === day)
        .map((row) => row.population);
    await lab.visit(`#/jobs/${id}?replicate=2`, async (page) => {
      for (const part of [button(page, "Play"), page.getByRole("img", { name: "The world" })]) {
        const { y, height } = await part.boundingBox();
        assert(y + height <= 800, "Play and the world fit one window");
      }
      await playToTheEnd(page);
      assert.deepEqual(await census(page), finals(runs[2]));

      await type(page.getByLabel("Go to day"), 4);
      await button(page, "Skip the day").click();
      await see(page.locator(".world"), "Day 5");
      await see(page, "On the morning of day 5");
      assert.deepEqual(await census(page), onDay(4));
      await page.getByRole("slider", { name: "Time of day" }).press("End");
      await see(page, "After the night of day 5");
      assert.deepEqual(await census(page), onDay(5));
      await page.getByLabel("of", { exact: true }).selectOption({ label: "titan" });
      await type(page.getByLabel("Add", { exact: true }), 60);
      await button(page, "Add next morning").dblclick();
      await page.reload();
      await see(page.locator(".world"), "Day 5");
      assert.equal(await page.getByText("Day 6: +60 titan").count(), 1);
      await page.goBack();
      await page.getByText("Day 6: +60 titan").waitFor({ state: "detached" });
      await page.goForward();
      await see(page, "Day 6: +60 titan");
      await playToTheEnd(page);
      const branched = await census(page);
      assert.notDeepEqual(branched, finals(runs[2]));

      const file = await download(
        page,
        page.getByRole("link", { name: "Save the branch" }),
        "branch.yaml",
      );
      assert.match(file, /replicates: 1000\b/);
      await lab.deme("run", lab.write(file), "--set", "replicates=3", "--out", "branch");
      assert.deepEqual(finals(csvRows(lab.read("branch/runs.csv"))[2]), branched);
    });
  });

  it("counts the creatures that an event removed, on that morning alone", async () => {
    const events = [{ day: 1, every: 2, remove: { seeker: 7 }, remove_share: { titan: 1 } }];
    const id = await lab.finish({ ecosystem: { days: 3, events } });
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const fact = page.locator("dl div", { hasText: "Removed this morning" });
      await see(fact, "32");
      assert.deepEqual(await census(page), ["18", "25", "25", "0"]);
      await button(page, "Skip the day").click();
      await see(page, "On the morning of day 2");
      assert.equal(await fact.count(), 0);
    });
  });

  it("names the dominant species by the counts of a morning with removals", async () => {
    const events = [{ day: 1, remove: { seeker: 25 } }];
    const id = await lab.finish({
      ecosystem: { days: 1, population: { seeker: 30, swift: 9 }, events },
    });
    await lab.visit(`#/jobs/${id}`, (page) =>
      see(page.locator("dl div", { hasText: "Dominant species" }), "swift"),
    );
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
      const cells = conditions.locator("[aria-label=cell] rect");
      for (const [cell, food] of [
        [4, 80],
        [3, 40],
      ]) {
        await clickOffCentre(page, cells.nth(cell));
        await see(page.locator(".condition-bar"), `food ${food}`);
      }
      await field(page, "Measure").selectOption({ label: "final_titan" });
      await page.reload();
      await see(conditions.locator("svg"), "final_titan");
      await page.goBack();
      await page.goBack();
      await see(page.locator(".condition-bar"), "food 80");
      await see(conditions.locator("svg"), "final_seeker");
      await conditions.getByLabel("Up").selectOption({ label: "the measure" });
      await conditions.locator("[aria-label=line] path").waitFor({ state: "attached" });
      await see(card(page, "Extinction"), "titan");
    });
  });

  it("counts the runs that a stop rule let run, and opens on a species that is there", async () => {
    const id = await lab.finish({
      replicates: 1000,
      stop_when: { measure: "final_swift", half_width: 50 },
      ecosystem: { days: 2, population: { swift: 9 } },
      sweep: { "ecosystem.food": [20, 40] },
    });
    const runs = await lab.table(id, "runs");
    await lab.visit(`#/jobs/${id}?runs=7`, async (page) => {
      await see(page.locator(".heading"), `2 conditions · ${runs.length} runs`);
      await see(card(page, "Conditions").locator("svg"), "final_swift");
      await button(page, "Replay replicate 19").waitFor();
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
