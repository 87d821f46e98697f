// What a page says of jobs with failures, noise, uneven series and training, running and finished.
import assert from "node:assert/strict";
import { it } from "node:test";
import { card, csvRows, field, see, stop, until } from "./harness.js";
import { checkLayout } from "./layout.js";
import { assertShows, compareWithTables } from "./tables.js";

const POND = `
import os
import random

def pond(parameters, seed):
    chance = random.Random(seed)
    kind = parameters["kind"]
    if kind == 1:
        raise ValueError("the pond has dried up, which a long, long drought may well bring about")
    if kind == 2 and chance.random() < 0.5:
        os._exit(3)
    measures = {"other": 1} if kind == 3 else {"depth": 2019 + chance.random() / 10}
    days = chance.choice([4, 9, 20])
    return {"measures": measures, "series": {"fish": [chance.random() + day for day in range(days)]}}

def pulse(parameters, seed):
    if parameters["height"] > 1.0006:
        raise ValueError(f"{parameters['height']} is too high")
    hours = [step / 2 for step in range(3000)]
    level = [parameters["year"] - 2019 + 1e4 * (parameters["height"] - 1) * (hour % 250 == 101.5) for hour in hours]
    return {"series": {"hour": hours, "level": level}}
`;

const ponds = (last) => ({
  replicates: 6,
  max_attempts: 1,
  program: { function: "pond.py:pond", reuse: true, parameters: { kind: 0 } },
  conditions: [0, 1, 2, 3, 4].map((kind) => ({
    name: `pond ${kind}`,
    "program.parameters.kind": kind,
    ...(kind === 4 && { replicates: last }),
  })),
});

const noisy = (generations) => ({
  replicates: 2,
  evolution: {
    population: 4,
    generations,
    finalists: 2,
    champion_trials: 3,
    noise: { muscles: 0.1 },
    rules: { steps: 30 },
  },
  sweep: { "evolution.task": ["Carrier-v0", "Climber-v0"] },
});

const training = (generations) => ({
  replicates: 2,
  evolution: {
    task: "Walker-v0",
    algorithm: "ppo",
    body: "33|33",
    generations,
    champion_trials: 2,
    rules: { steps: 20 },
    ppo: { eval_steps: 512 },
  },
  sweep: { "evolution.ppo.learning_rate": [0.0003, 0.001] },
});

export function truthTests(lab) {
  let secured;
  /** Only a cluster with credentials runs programs. Its worker goes once the job `isFarEnough`. */
  async function watch(experiment, isFarEnough, act) {
    const { url, as, signIn } = await (secured ??= lab.secured("truth"));
    lab.put("pond.py", POND);
    const id = await lab.deme("submit", lab.write(JSON.stringify(experiment)), ...as("client"));
    const worker = lab.start("worker", "--threads", "1", "--allow-programs", ...as("worker"));
    try {
      await lab.visit(`${url}/#/jobs/${id}`, async (page) => {
        await signIn(page);
        await card(page, "Settings").waitFor();
        const status = async () => (await page.request.get(`${url}/api/v1/jobs/${id}`)).json();
        await until(async () => isFarEnough(await status(), page));
        await stop(worker);
        await act(page, id);
      });
    } finally {
      await stop(worker);
      await lab.deme("cancel", id, ...as("client")).catch(() => "it has ended");
    }
  }

  const hasEnded = (job) => job.finished;
  const compare = (name, conditions) => async (page, id) => {
    for (const condition of conditions) {
      await page.evaluate(
        (hash) => (location.hash = hash),
        `#/jobs/${id}?condition=${condition}&axis=generation`,
      );
      await checkLayout(page, `${name}-${condition}`, () => compareWithTables(page, id, condition));
    }
  };

  it("says what the tables do of finished runs that fail or end unevenly", () =>
    watch(ponds(8), hasEnded, async (page, id) => {
      await compare("ponds", [1, 2, 4])(page, id);
      await see(card(page, "Conditions"), /cross marks 2 conditions.*ring marks 1 condition/);
      await see(card(page, "fish"), /Mean of \d to 8 runs/);
      await see(card(page, "Outcomes"), /^2,019\.0\d+$/);
    }));

  // So many that their counts have separators.
  it("says what the tables do of such runs while more are to come", () =>
    watch(ponds(1e6), (job) => job.done > 1100, compare("ponds-running", [2, 4])));

  it("says what the tables do of a finished search with noise", () =>
    watch(noisy(2), hasEnded, async (page, id) => {
      await compare("noisy", [1])(page, id);
      await see(card(page, "Champions"), "over 3 fresh trials");
    }));

  const isDrawn = (_, page) =>
    card(page, "Selected fitness").locator("[aria-label=line] path").count();

  it("says what the tables do of a running search with noise", () =>
    watch(noisy(1e6), isDrawn, async (page, id) => {
      await compare("noisy-running", [0])(page, id);
      await see(card(page, "Champions"), "fresh trials score it when the run ends");
      await see(card(page, "Best creatures"), "selected fitness so far");
    }));

  it("says what the tables do of a finished training", () =>
    watch(training(2), hasEnded, async (page, id) => {
      await compare("training", [1])(page, id);
      await see(card(page, "Training"), "2 runs");
    }));

  it("says what the tables do of a running training", () =>
    watch(training(1e6), isDrawn, compare("training-running", [0])));

  it("draws a calibration's narrow peaks, with its digits and its failed candidates", async () => {
    lab.put("pond.py", POND);
    const rows = [0, 101.5, 200, 351.5, 1351.5].map((hour) => `${hour},${hour % 1 ? 4.57 : 0.37}`);
    const factors = {
      "program.parameters.year": { from: 2019, to: 2020 },
      "program.parameters.height": { from: 1, to: 1.001 },
    };
    const program = {
      function: "pond.py:pulse",
      reuse: true,
      parameters: { year: 2019.37, height: 1.00042 },
    };
    const fitted = { max_attempts: 1, program, target: `hour,level\n${rows.join("\n")}\n` };
    const optimize = {
      minimize: "target_error",
      algorithm: "ga",
      population: 32,
      generations: 3,
      factors,
    };
    /** The most that a dot lies above or below the line's corners at its time, in pixels. */
    const miss = (page) =>
      card(page, "Fit of level")
        .locator("svg")
        .evaluate((svg) => {
          const corners = [
            ...svg
              .querySelector("[aria-label=line] path")
              .getAttribute("d")
              .matchAll(/([\d.]+),([\d.]+)/g),
          ];
          const dots = [...svg.querySelector("[aria-label=dot]").children];
          const gaps = dots.map(({ cx, cy }) =>
            Math.min(
              ...corners.map(([, x, y]) => Math.hypot(x - cx.baseVal.value, y - cy.baseVal.value)),
            ),
          );
          return Math.max(...gaps);
        });
    await lab.visit(await lab.report("pulse", fitted), async (page) => {
      assert((await miss(page)) < 0.5);
      await see(card(page, "level"), "Hour");
      const line = await card(page, "level").locator("[aria-label=line] path").getAttribute("d");
      const heights = [...line.matchAll(/,([\d.]+)/g)].map(([, y]) => Number(y));
      assert.equal(heights.filter((y) => y === Math.min(...heights)).length, 6, "peaks");
      await checkLayout(page, "pulse");
    });
    await lab.visit(await lab.report("calibrated", { ...fitted, optimize }), async (page) => {
      const [best] = csvRows(lab.read("calibrated/runs.csv"));
      await see(card(page, "Fit of level"), "Hour");
      // The axis has about 40 pixels to a unit, and no gap is over 2.3 times the error.
      assert((await miss(page)) < 100 * best.best_value + 0.5);
      for (const key of ["year", "height"]) {
        const name = `program.parameters.${key}`;
        const text = await card(page, "Searches").locator(`[data-title="${name}"]`).textContent();
        assertShows(text, best[name], name, 8);
      }
      const failed = csvRows(lab.read("calibrated/candidates.csv")).filter((row) => row.failure);
      assert(failed.length > 12);
      await see(card(page, "Failures"), `${failed.length} candidates`);
      await see(card(page, "Failures"), "exit status 1 (ValueError at pond.py, line");
      await checkLayout(page, "calibrated");
    });
  });

  it("leads to every task's best robot in a report, and gives each task its own colours", async () => {
    const tasks = [
      "Catcher-v0",
      "Jumper-v0",
      "BidirectionalWalker-v0",
      "Climber-v0",
      "Carrier-v0",
      "Pusher-v0",
      "Flipper-v0",
      "Walker-v0",
    ];
    const sweep = { "evolution.task": tasks, "evolution.population": [3, 6] };
    const report = await lab.report("tasks", {
      evolution: { generations: 0, checks: false },
      sweep,
    });
    const runs = csvRows(lab.read("tasks/runs.csv"));
    await lab.visit(report, async (page) => {
      const chart = card(page, "Conditions");
      await see(chart, "within each task");
      const fills = await chart
        .locator("[aria-label=cell]")
        .first()
        .locator("rect")
        .evaluateAll((cells) => cells.map((cell) => cell.getAttribute("fill")));
      // The worse of a task's two, the better, and a tie.
      assert(fills.length === 16 && new Set(fills).size <= 3);
      for (const task of tasks) {
        const [best] = runs
          .filter((run) => run["evolution.task"] === task)
          .sort((a, b) => b.best_fitness - a.best_fitness);
        const fitness = Number(best.best_fitness)
          .toFixed(2)
          .replace(/^-(?=.*[1-9])/, "−")
          .replace("-", "");
        await card(page, "Best creatures")
          .getByRole("button", { name: new RegExp(`^${task}`) })
          .click();
        await see(page.getByRole("group", { name: "Best so far" }), `${fitness} on ${task}`);
        await see(card(page, "Champions"), `a fitness of ${fitness}`);
        if (task === "Catcher-v0") await see(page.locator(".key"), "Package");
        if (task === "BidirectionalWalker-v0") await see(page.locator(".key"), "Next goal");
        if (tasks.indexOf(task) < 4) await checkLayout(page, task);
      }
      assert.equal(await field(page, "Of the runs").count(), 0);
    });
  });
}
