import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import {
  button,
  card,
  choose,
  clickOffCentre,
  download,
  downloadBytes,
  field,
  link,
  see,
  until,
} from "./harness.js";
import { checkLayout } from "./layout.js";

const lane = (page, name) => page.getByRole("group", { name });
const readout = (page, name) => lane(page, name).locator(".readout strong").textContent();
const shown = (fitness) => Number(fitness).toFixed(2).replace("-", "−");
const toEnd = (page) => page.getByRole("slider", { name: "Time" }).press("End");

export function creatureTests(lab) {
  it("plays two champions to their fitness, and takes one back as a file", async () => {
    const id = await lab.finish({
      name: "pair",
      replicates: 2,
      evolution: { population: 16, generations: 12 },
    });
    const runs = await lab.table(id, "runs");
    await lab.visit(`#/jobs/${id}`, async (page) => {
      await card(page, "Gallery").getByRole("button", { name: "Replicate 1" }).click();
      await see(lane(page, "First generation"), `Fitness ${shown(runs[1].first_fitness)}`);
      await see(lane(page, "Best so far"), `Fitness ${shown(runs[1].best_fitness)}`);
      await see(card(page, "Champions"), "at a quarter of the time step");
      const picture = () =>
        page
          .locator("canvas")
          .last()
          .evaluate((canvas) => canvas.toDataURL());
      const atRest = await picture();
      await button(page, "Play").click();
      await until(async () => (await picture()) !== atRest);
      await toEnd(page);
      assert.equal(await readout(page, "First generation"), shown(runs[1].first_fitness));
      assert.equal(await readout(page, "Best so far"), shown(runs[1].best_fitness));

      const champion = lab.write(
        await download(page, page.getByRole("link", { name: "↓ Best" }), "pair-c0-r1-best.json"),
        "json",
      );
      await page.getByRole("link", { name: "Try a creature" }).click();
      await choose(page, "Creature file", lab.put("mine.json", "{}"));
      await see(page, "Could not load");
      await page.context().setOffline(true);
      await choose(page, "Creature file", lab.put("mine.json", readFileSync(champion)));
      await see(card(page, "Trial"), "Trying again");
      await page.context().setOffline(false);
      await see(page, `Fitness ${shown(runs[1].best_fitness)}`);

      await page.getByRole("link", { name: "New experiment" }).click();
      await page.getByLabel("Generations", { exact: true }).fill("0");
      await page.getByLabel("Population", { exact: true }).fill("3");
      await choose(page, "Start from", champion);
      await until(async () =>
        (await download(page, button(page, "Save as a file"), "experiment.yaml")).includes(
          "start_from",
        ),
      );
      await button(page, "Start").click();
      await see(page.locator(".badge"), "Done");
      const [seeded] = await lab.table(/jobs\/(\d+)/.exec(page.url())[1], "runs");
      assert(Number(seeded.first_fitness) >= Number(runs[1].best_fitness));
    });
  });

  it("flags the champions that owe their score to the integrator", async () => {
    const evolution = {
      population: 16,
      generations: 4,
      physics: { physics_rate: 120 },
      terrain: { kind: "gaps" },
      checks: false,
    };
    const id = await lab.finish({ replicates: 24, evolution });
    const flagged = (await lab.table(id, "runs")).filter((run) => run.step_sensitive === "1");
    assert(flagged.length > 0);
    await lab.visit(`#/jobs/${id}?replicate=${flagged[0].replicate}`, async (page) => {
      await see(lane(page, "Best so far"), "owes its score to the integrator");
      await see(card(page, "Gallery"), "Replicate 23");
      assert.equal(
        await card(page, "Gallery").getByRole("button", { name: "⚠" }).count(),
        flagged.length,
      );
    });
  });

  it("says what a lane's fitness is when it is not the distance walked", async () => {
    const evolution = {
      population: 16,
      generations: 2,
      objective: "jump",
      terrain: ["flat", "bumps"],
    };
    const id = await lab.finish({ evolution });
    const trial = await lab.answer(`jobs/${id}/conditions/0/runs/0/creatures/best/trials/1`);
    assert.notEqual(shown(trial.fitness), shown(trial.frames.at(-1).distance));
    await lab.visit(`#/jobs/${id}`, async (page) => {
      await field(page, "Terrain").selectOption({ label: "1: bumps" });
      await page.reload();
      await see(
        lane(page, "Best so far"),
        `${shown(trial.fitness)} by jump height on this terrain`,
      );
      await toEnd(page);
      assert.equal(await readout(page, "Best so far"), shown(trial.fitness));
    });
  });

  it("starts a task from the form, and plays its load and its score", () =>
    lab.visit("#/new", async (page) => {
      await field(page, "Objective").selectOption("jump");
      await field(page, "Evolution Gym task").selectOption("BridgeWalker-v0");
      await field(page, "The file for sim_files/BridgeWalker-v0.json").waitFor({
        state: "attached",
      });
      await field(page, "Evolution Gym task").selectOption("Carrier-v0");
      await field(page, "Objective").waitFor({ state: "detached" });
      await field(page, "Population").fill("6");
      await field(page, "Generations").fill("1");
      await see(page, "1 condition, 1 run");
      await checkLayout(page, "task-form");
      await button(page, "Start").click();
      await see(page.locator(".badge"), "Done");

      const id = /jobs\/(\d+)/.exec(page.url())[1];
      const [run] = await lab.table(id, "runs");
      // Where chaos has a part, the fitness is a mean and the lane has one trial.
      const plain = shown(run.noiseless_fitness || run.best_fitness);
      const label = run.noiseless_fitness ? "This one trial scores" : "Fitness";
      await see(card(page, "Champions"), `a fitness of ${shown(run.best_fitness)}`);
      await see(lane(page, "Best so far"), `${label} ${plain} on Carrier-v0`);
      await see(card(page, "Gallery"), `one trial: ${plain} nudged: ${shown(run.nudged_fitness)}`);
      const path = `jobs/${id}/conditions/0/runs/0/creatures/best`;
      const trial = await lab.answer(`${path}/trials/0`);
      assert.equal(trial.objects.length, 2);
      await checkLayout(page, "task");
      await toEnd(page);
      assert.equal(await readout(page, "Best so far"), plain);
      const files = [];
      for (const name of ["robot.npz", "actions.npy"]) {
        const served = await (await fetch(`${lab.url}/api/v1/${path}/${name}`)).arrayBuffer();
        const saved = `Carrier-v0-c0-r0-best-${name}`;
        assert.deepEqual(
          await downloadBytes(page, link(page, `↓ ${name}`), saved),
          Buffer.from(served),
        );
        files.push(lab.put(saved, Buffer.from(served)));
      }

      const picture = async () => {
        await page.reload();
        await see(lane(page, "Best so far"), "Carrier-v0");
        await page.waitForFunction(
          () => [...document.querySelectorAll("canvas")].at(-1).width > 300,
        );
        return page
          .locator("canvas")
          .last()
          .evaluate((canvas) => canvas.toDataURL());
      };
      const withLoad = await picture();
      assert(withLoad === (await picture()));
      const json = { ...trial, objects: trial.objects.slice(0, 1) };
      await page.route("**/best/trials/0", (route) => route.fulfill({ json }));
      assert(withLoad !== (await picture()), "the load is drawn");

      const champion = lab.write(JSON.stringify(await lab.answer(path)), "json");
      await link(page, "Try a creature").click();
      await choose(page, "Creature file", files[0]);
      await see(page, "Now choose its actions.npy");
      await choose(page, "Creature file", files[1]);
      await see(page, `scores ${plain} on Carrier-v0`);
      await checkLayout(page, "try");

      await link(page, "New experiment").click();
      await button(page, "Reset").click();
      await field(page, "Terrain").waitFor();
      await choose(page, "Start from", champion);
      await field(page, "Terrain").waitFor({ state: "detached" });
      assert.equal(await field(page, "Evolution Gym task").inputValue(), "Carrier-v0");
      await field(page, "Brain").waitFor();
      await field(page, "World").waitFor({ state: "attached" });
    }));

  it("marks a champion with invalid fresh trials, and plays a task's best episode", async () => {
    const noisy = { population: 4, generations: 0, finalists: 0, noise: { muscles: 1 } };
    let id = await lab.finish({ replicates: 12, evolution: noisy });
    const run = (await lab.table(id, "runs")).find((one) => one.fresh_invalid_share > 0);
    await lab.visit(`#/jobs/${id}?replicate=${run.replicate}`, async (page) => {
      await see(lane(page, "Best so far"), "fresh trials were invalid");
      const share = Math.round(100 * run.fresh_invalid_share);
      await see(card(page, "Gallery"), `${share}% invalid ⚠`);
    });

    const task = { task: "Catcher-v0", population: 4, generations: 1, champion_trials: 3 };
    id = await lab.finish({ evolution: { ...task, rules: { steps: 80 } } });
    const [{ best_episode: best }] = await lab.table(id, "runs");
    await lab.visit(`#/jobs/${id}`, async (page) => {
      await button(page, `Best episode: ${shown(best)}`).click();
      await see(lane(page, "Best episode"), `scores ${shown(best)} on Catcher-v0`);
    });
  });

  it("plays a cell of the archive on its terrain", async () => {
    const evolution = {
      algorithm: "map_elites",
      population: 16,
      generations: 20,
      terrain: { kind: "bumps" },
    };
    const id = await lab.finish({ evolution });
    const [elite] = await lab.table(id, "archive");
    await lab.visit(`#/jobs/${id}`, async (page) => {
      await lane(page, "Best so far").waitFor();
      const archive = card(page, "Archive");
      const cell = archive.locator("[aria-label=cell] rect").first();
      await cell.evaluate((element) => element.scrollIntoView({ block: "center" }));
      // Nothing lies to the left of the first elite.
      const { x, y, height } = await cell.boundingBox();
      await page.mouse.click(x - 3, y + height / 2);
      assert.doesNotMatch(page.url(), /cell=/);
      await clickOffCentre(page, cell);
      await page.reload();
      const name = `Archive cell ${elite.x}, ${elite.y}`;
      await see(lane(page, name), `Fitness ${shown(elite.fitness)}`);
      await toEnd(page);
      assert.equal(await readout(page, name), shown(elite.fitness));
      const lineage = await lab.table(id, "lineage");
      assert.equal(
        await card(page, "Lineage").getByRole("listitem").count(),
        lineage.length > 1 ? lineage.length : 0,
      );
    });
  });
}
