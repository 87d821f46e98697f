import assert from "node:assert/strict";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { button, card, choose, csvRows, field, see } from "./harness.js";
import { checkLayout } from "./layout.js";

const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
const dots = (chart) => chart.locator("[aria-label=dot]");

export function searchTests(lab) {
  it("starts a search from a file with a target, and shows its front", () =>
    lab.visit("#/new", async (page) => {
      await button(page, "Ecosystem").click();
      await see(page, "1 condition, 1 run");
      assert.equal(await page.getByText(/^(Optimize|Search|Target)$/).count(), 0);

      const optimize = {
        algorithm: "nsga2",
        minimize: "target_error",
        maximize: "total_population",
        population: 24,
        generations: 3,
        factors: { "ecosystem.food": [20, 300] },
      };
      const experiment = { ecosystem: { days: 4 }, target: "seen.csv", optimize };
      await button(page, "From a file").click();
      await field(page, "Text of the experiment").fill(JSON.stringify(experiment));
      await choose(page, "The file for seen.csv", lab.put("seen.csv", "day,swift\n2,20\n4,15\n"));
      await see(page, "1 condition, 1 run");
      await button(page, "Start").click();
      await see(page.locator(".badge"), "Done");

      const front = await lab.table(/jobs\/(\d+)/.exec(page.url())[1], "front");
      assert(front.length > 10);
      const table = card(page, "Candidates on the front");
      await see(table, `of ${front.length}`);
      const chart = card(page, "Front of total_population");
      await dots(chart)
        .locator("circle")
        .nth(front.length - 1)
        .waitFor();
      await see(chart, "target_error (lower is better)");
      const foods = await table.locator("tbody td:last-child").allTextContents();
      assert.deepEqual(
        foods,
        front.slice(0, 10).map((row) => row["ecosystem.food"]),
      );
      await checkLayout(page, "front");
    }));

  it("shows what the searches of a program have found", async () => {
    const report = await lab.report("yeast", example("yeast/calibration.yaml"), ["generations=60"]);
    const [first] = csvRows(lab.read("yeast/runs.csv"));
    await lab.visit(report, async (page) => {
      await see(card(page, "Progress"), "Mean of 3 searches");
      await see(card(page, "Searches"), Number(first.best_value).toFixed(2));
      await checkLayout(page, "yeast");
    });
  });

  it("draws a target over the mean course", async () => {
    lab.put("counts.csv", "day,Swift,total_population\n1,30,\n2,,100\n3,41,130\n4,45,\n");
    const experiment = { replicates: 4, ecosystem: { days: 4 }, target: "counts.csv" };
    await lab.visit(await lab.report("fit", experiment), async (page) => {
      for (const [name, count] of Object.entries({ swift: 3, total_population: 2 })) {
        const chart = card(page, `Fit of ${name}`);
        await see(chart, /^model$/);
        assert.equal(await dots(chart).first().locator("circle").count(), count);
      }
      await checkLayout(page, "fit");
    });
  });

  it("takes a series `time` for the clock only if it increases", async () => {
    const cases = [
      { time: [5, 3, 8], axis: "Step" },
      { time: [5, 5, 5], axis: "Step" },
      { time: [3, 5, 8], axis: "Time" },
    ];
    const program = { command: ["cat", "clock.txt"], files: ["clock.txt"] };
    for (const [i, { time, axis }] of cases.entries()) {
      lab.put("clock.txt", JSON.stringify({ measures: {}, series: { time, amount: [1, 2, 4] } }));
      await lab.visit(await lab.report(`clock-${i}`, { program }), async (page) => {
        await see(card(page, "amount").locator("svg"), axis);
        assert.equal(await card(page, "time").count(), axis === "Step" ? 1 : 0);
      });
    }
  });

  it("lists the failed candidates of a sweep of searches, and says why it has no fit", async () => {
    const answer = JSON.stringify({ measures: {}, series: { time: [0, 3e4], amount: [1, 2] } });
    lab.put("picky.sh", `read -r asked; case $asked in *fails*) exit 1;; esac; echo '${answer}'`);
    const experiment = {
      max_attempts: 1,
      program: { command: ["sh", "picky.sh"], files: ["picky.sh"], parameters: { mood: "", a: 0 } },
      target: `time,amount\n${Array.from({ length: 20_001 }, (_, time) => `${time},1`).join("\n")}`,
      optimize: {
        minimize: "target_error",
        algorithm: "ga",
        population: 4,
        generations: 1,
        factors: { "program.parameters.mood": { choices: ["works", "fails"] } },
      },
      sweep: { "program.parameters.a": [1, 2] },
    };
    await lab.visit(await lab.report("swept-searches", experiment), async (page) => {
      await see(card(page, "All failures"), /\d+ candidates in conditions/);
      await see(page, /The fit is not drawn, since .* more than 20,000 values/);
    });
  });

  it("draws a program's fit over the data's own times", async () => {
    const answer = { measures: {}, series: { time: [0, 0.5, 4], amount: [64, 40, 4] } };
    lab.put("answer.txt", JSON.stringify(answer));
    const program = { command: ["cat", "answer.txt"], files: ["answer.txt"] };
    const cases = [
      { rows: "Year,amount\n1991,32\n1993,9\n", target_start: 1990, tick: "1992" },
      { rows: "Date,amount\n2020-02-28,60\n2020-03-02,9\n", tick: /^2020-03-0\d$/ },
    ];
    for (const [i, { rows, tick, ...keys }] of cases.entries()) {
      const report = await lab.report(`times-${i}`, { program, target: rows, ...keys });
      await lab.visit(report, async (page) => {
        const chart = card(page, "Fit of amount");
        await see(chart, rows.slice(0, 4));
        await see(chart, tick);
        await checkLayout(page, `times-${i}`);
      });
    }
  });
}
