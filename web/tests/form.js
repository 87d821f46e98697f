import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, choose, download, field, link, see, stop, until } from "./harness.js";
import { checkLayout } from "./layout.js";

const saved = (page) => download(page, button(page, "Save as a file"), "experiment.yaml");

/** numpy.savez_compressed(FILE, [[3, 3, 3], [4, 0, 4]]), with 8-bit cells. */
const NPZ = Buffer.from(
  "UEsDBBQAAAAIAAAAIQD1cyqnTAAAAIYAAAAJABQAYXJyXzAubnB5AQAQAIYAAAAAAAAATAAAAAAAAACb7BfqGxDJ" +
    "yFDGUK2eklqcXKRupaBek2morqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGOgrGmjoKtQpkAy5mZmYW" +
    "BhYAUEsBAhQDFAAAAAgAAAAhAPVzKqdMAAAAhgAAAAkAAAAAAAAAAAAAAIABAAAAAGFycl8wLm5weVBLBQYAAAAA" +
    "AQABADcAAACHAAAAAAA=",
  "base64",
);

export function formTests(lab) {
  const jobCount = async () => (await lab.answer("jobs")).jobs.length;
  const start = async (page) => {
    await button(page, "Start").dblclick();
    await see(page.locator(".badge"), "Done");
    return /jobs\/(\d+)/.exec(page.url())[1];
  };

  it("starts a job from the form, with errors beside their fields", () =>
    lab.visit("#/new", async (page) => {
      const before = await jobCount();
      await button(page, "Ecosystem").click();
      await field(page, "Name").press("Enter");
      const food = field(page, "Food");
      assert.equal(await food.inputValue(), "100");
      await food.fill("-3");
      await page.locator(".field", { has: food }).getByRole("alert").waitFor();
      await food.fill("4e1");
      await field(page, "Days").fill("5");
      await field(page, "Titan").fill("3");
      await button(page, "Sweep a key").dblclick();
      await field(page, "Key").selectOption({ label: "meal_time" });
      await field(page, "Values").fill("1 to 2 step 0");
      await card(page, "Sweep").getByRole("alert").waitFor();
      await field(page, "Values").fill("1 to 2 step 0.5");
      await see(page, "3 conditions, 3 runs");
      assert(await field(page, "Meal time").isDisabled());
      assert.match(await saved(page), /food: 40\b[^]*seeker: 25\b[^]*titan: 3\b/);
      await food.fill("41");
      assert.match(await saved(page), /food: 41\b/);
      await checkLayout(page, "form");
      await start(page);
      assert.equal(await jobCount(), before + 1);

      await page.goBack();
      await start(page);
      assert.equal(await jobCount(), before + 2);
    }));

  it("keeps the form through other tabs, Back and a reload, until it is reset", () =>
    lab.visit("#/new", async (page) => {
      const population = field(page, "Population");
      await population.fill("17");
      await button(page, "From a file").click();
      await field(page, "Text of the experiment").fill("ecosystem: {days: 3}");
      await link(page, "Cluster").click();
      await page.goBack();
      await page.reload();
      assert.equal(
        await field(page, "Text of the experiment").inputValue(),
        "ecosystem: {days: 3}",
      );
      await button(page, "Voxel creatures").click();
      assert.equal(await population.inputValue(), "17");
      await button(page, "Reset").click();
      assert.doesNotMatch(await saved(page), /population/);
    }));

  it("reads files as the command line does, and again when they are corrected", () =>
    lab.visit("#/new", async (page) => {
      const text = "\ufeff# Étude\r\necosystem: {days: 2}\r\nconditions: data/c.csv\r\n";
      const study = lab.put("study/étude.yaml", Buffer.from(text, "utf16le"));
      const table = (food) =>
        lab.put("study/data/c.csv", Buffer.from(`name,ecosystem.food\ncafé,${food}\n`));
      await button(page, "From a file").click();
      await choose(page, "Open a file", study);
      await choose(page, "The file for data/c.csv", table(7));
      await see(page, "1 condition, 1 run");
      assert.match(await field(page, "Text of the experiment").inputValue(), /^# Étude\n/);
      for (const food of [8, 9]) {
        await choose(page, "Files that it names", table(food));
        await until(async () => (await saved(page)).includes(`food: ${food}`));
      }
      const answer = (id) => lab.answer(`jobs/${id}/experiment`);
      const fromPage = await answer(await start(page));
      assert.match(fromPage.json, /"étude"[^]*"café"/);
      assert.equal(fromPage.json, (await answer(await lab.deme("submit", study))).json);
    }));

  it("shows the size that a body's file gives, and takes one that is typed", () =>
    lab.visit("#/new", async (page) => {
      await choose(page, "Body", lab.put("robot.npz", NPZ));
      await page.getByText("More of the model").click();
      await page.waitForFunction(() => document.getElementById("evolution.width").value === "3");
      assert.equal(await field(page, "Height").first().inputValue(), "2");
      await field(page, "Width").first().fill("5");
      await see(page, /Please correct evolution\.(width|body)/);
      await button(page, "Remove robot.npz").click();
      await see(page, "1 condition, 1 run");
      assert.doesNotMatch(await saved(page), /body/);
    }));

  it("passes on the reader's warnings, and counts a stop rule's runs as a limit", () =>
    lab.visit("#/new", async (page) => {
      await button(page, "From a file").click();
      const experiment = {
        replicates: 50,
        stop_when: { measure: "final_seeker", half_width: 1 },
        ecosystem: {},
        conditions: [{ name: "None" }],
      };
      await field(page, "Text of the experiment").fill(JSON.stringify(experiment));
      await see(page, "up to 50 runs");
      await see(page.getByRole("alert"), "None");
    }));

  it("opens no file that an experiment names", () =>
    lab.visit("#/new", async (page) => {
      await button(page, "From a file").click();
      const onDisk = lab.write("ecosystem.food\n10\n20\n", "csv");
      await field(page, "Text of the experiment").fill(`ecosystem: {}\nconditions: ${onDisk}`);
      await see(page, /no file named .* was uploaded/);
    }));

  it("checks the form once a lost connection is back", () =>
    lab.visit("#/new", async (page) => {
      await see(page, "1 condition, 1 run");
      await page.context().setOffline(true);
      await field(page, "Replicates").fill("3");
      await see(page.locator(".start-bar"), "Trying again");
      await button(page, "Start").click();
      await see(page, "Start was not confirmed");
      await page.context().setOffline(false);
      await see(page, "1 condition, 3 runs");
      await see(page, "Start was not confirmed");
    }));

  it("makes one job of a start whose answer is lost, over a reload", () =>
    lab.visit("#/new", async (page) => {
      const before = await jobCount();
      await button(page, "Ecosystem").click();
      await field(page, "Days").fill("1");
      const loseAnswer = (route) => route.fetch().then(() => route.abort());
      await page.route("**/api/v1/jobs", loseAnswer, { times: 1 });
      await button(page, "Start").click();
      await see(page, "Start was not confirmed");
      assert.equal(await jobCount(), before + 1);
      await page.reload();
      await start(page);
      assert.equal(await jobCount(), before + 1);
    }));

  it("keeps an upload to one path of one experiment", () =>
    lab.visit("#/new", async (page) => {
      const [a, b] = [lab.put("a/body.txt", "33\n33\n"), lab.put("b/body.txt", "44\n44\n")];
      const text = field(page, "Text of the experiment");
      const asksFor = (path) => field(page, `The file for ${path}`).waitFor({ state: "attached" });
      await button(page, "From a file").click();
      await text.fill("evolution: {}\nsweep: {evolution.body: [a/body.txt, b/body.txt]}");
      for (let round = 0; round < 2; round++) {
        await choose(page, "Files that it names", b);
        await until(async () => (await page.getByLabel(/^Remove/).count()) === 0);
        await choose(page, "The file for a/body.txt", a);
        await choose(page, "The file for b/body.txt", b);
        await see(page, "2 conditions");
        assert.match(await saved(page), /3, 3[^]*4, 4/);
      }

      const study = "ecosystem: {days: 1}\nconditions: c.csv";
      const table = lab.put("c.csv", "ecosystem.food\n7\n");
      const nextExperiments = [
        () => text.fill(`${study}\nseed: 2`),
        () => choose(page, "Open a file", lab.write(study)),
        () =>
          text.press("Control+End").then(async () => {
            for (let i = 0; i < "c.csv".length; i++) await text.press("ArrowLeft");
            await page.keyboard.insertText("./other/");
            await asksFor("./other/c.csv");
            await text.fill(study);
          }),
        () => start(page).then(() => page.goBack()),
      ];
      await text.fill(study);
      for (const next of nextExperiments) {
        await asksFor("c.csv");
        await choose(page, "Files that it names", table);
        await see(page, "1 condition, 1 run");
        await next();
      }
      await asksFor("c.csv");
    }));

  it("takes a task's world from the server, and cites no line of a form", async () => {
    const ground = { indices: [...Array(30).keys()], types: Array(30).fill(5) };
    const world = { grid_width: 30, grid_height: 1, objects: { ground } };
    lab.put("worlds/UpStepper-v0.json", JSON.stringify(world));
    const { child, url } = await lab.coordinator("worldly", {
      variables: { DEME_WORLDS: "worlds" },
    });
    await lab.visit(`${url}/#/new`, async (page) => {
      await field(page, "Evolution Gym task").selectOption("UpStepper-v0");
      assert.match(await saved(page), /worlds:[^]*UpStepper-v0/);
      for (const key of ["population", "generations"]) {
        await button(page, "Sweep a key").click();
        await field(page, "Key").last().selectOption({ label: key });
        await field(page, "Values").last().fill("3 to 60000 step 1");
      }
      await see(page.locator(".start-bar"), /^sweep: the design has more than/);
    });
    await stop(child);
  });
}
