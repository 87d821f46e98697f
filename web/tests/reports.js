import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { button, card, download, see } from "./harness.js";
import { checkLayout } from "./layout.js";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));

/** For an example whose text has the first, the overrides that make it quick. */
const SHRINKING = [
  [/^replicates:/m, ["replicates=3"]],
  [/^stop_when:/m, ["replicates=24"]],
  [/^ecosystem:/m, ["ecosystem.days=22"]],
  [/^evolution:/m, ["evolution.generations=3"]],
  [/^evolution:(?![^]*algorithm: (ppo|codesign))/m, ["evolution.population=8"]],
  [/^ {2}task:/m, ["evolution.rules.steps=20"]],
  [/algorithm: (ppo|codesign)/, ["evolution.generations=1"]],
  [/^ {2}learning: .*steps:/m, ["evolution.learning.steps=256", "evolution.generations=1"]],
  [/^ {2}trials:/m, ["evolution.trials=2"]],
  // Most tasks need world files, which the project does not hold.
  [
    /^ {2}- evolution: \{task:/m,
    [
      "conditions=[{evolution.task: Walker-v0}, {evolution.task: Carrier-v0}]",
      "evolution.rules.steps=8",
      "evolution.max_steps=2000",
    ],
  ],
  [/^sample:/m, ["sample.size=16"]],
  [/^optimize:/m, ["optimize.generations=4", "optimize.population=8", "runs_per_candidate=1"]],
  [/^target: census/m, ["ecosystem.days=30"]],
];

const LONG_NAMES = [
  "a very long name that goes on and on, and differs only at its end: one",
  "a very long name that goes on and on, and differs only at its end: two",
  "W".repeat(60),
  "1e3",
].map((name, i) => ({ name, "ecosystem.food": 30 * (i + 1) }));

const SPECIES = Array.from({ length: 8 }, (_, i) => `species_with_quite_a_long_name_${i}`);
const everyone = (value) =>
  Object.fromEntries(
    ["seeker", "raider", "swift", "titan", ...SPECIES].map((name) => [name, value]),
  );
const factors = {
  "ecosystem.species.seeker.shares.raider": { from: 0, to: 1 },
  "ecosystem.food": { from: 10, to: 90 },
};

/** Designs that strain a chart in ways that the examples do not. */
const AWKWARD = {
  "long-names": { replicates: 2, ecosystem: { days: 3 }, conditions: LONG_NAMES },
  "names-and-sweep": {
    ecosystem: { days: 3 },
    conditions: LONG_NAMES,
    sweep: { "ecosystem.meal_time": [0.000125, 0.00025, 1, 2], "ecosystem.reach": [1, 2] },
  },
  "many-names": {
    ecosystem: { days: 1 },
    conditions: Array.from({ length: 150 }, (_, i) => ({ name: `n${i}`, "ecosystem.food": i })),
  },
  "large-numbers": {
    ecosystem: { days: 0 },
    sweep: {
      "ecosystem.population.seeker": { from: 100000, to: 130000, step: 2500 },
      "ecosystem.mixing": ["spatial", "random"],
    },
  },
  "many-species": {
    replicates: 2,
    ecosystem: {
      days: 4,
      population: everyone(5),
      species: everyone({ speed: 5, shares: everyone(0.5) }),
    },
  },
  lifeless: { replicates: 2, ecosystem: { days: 2, population: { seeker: 0 } } },
  morris: {
    ecosystem: { days: 3 },
    sample: { method: "morris", size: 4, measure: "total_population", factors },
  },
  archive: {
    evolution: {
      algorithm: "map_elites",
      population: 16,
      generations: 0,
      map_elites: { bins: 30 },
    },
  },
};

export function reportTests(lab) {
  const look = (report, name) =>
    lab.visit(report, async (page) => {
      await card(page, "Settings").waitFor();
      assert.equal(await page.getByText(/could not|not in this report/i).count(), 0);
      assert.equal(await page.getByText("There are no values yet").count(), 0);
      if (name === "codesign")
        assert.doesNotMatch(
          await card(page, "Settings").locator("pre").first().textContent(),
          /population: 64/,
        );
      await checkLayout(page, name);
    });

  const files = readdirSync(EXAMPLES, { recursive: true }).filter((name) => name.endsWith(".yaml"));
  for (const file of files) {
    it(`lays out the report of ${file}`, async () => {
      const name = file.replace(".yaml", "").replace("/", "-");
      const copy = join(lab.folder, `${name}-examples`);
      cpSync(EXAMPLES, copy, { recursive: true });
      if (name === "programs-ruin") {
        execFileSync("cc", ["-o", "ruin", "ruin.c"], { cwd: join(copy, "programs") });
      }
      const text = readFileSync(join(copy, file), "utf8");
      const overrides = SHRINKING.flatMap(([sign, keys]) => (sign.test(text) ? keys : []));
      await look(await lab.report(name, join(copy, file), overrides), name);
    });
  }

  for (const [name, experiment] of Object.entries(AWKWARD)) {
    it(`lays out the report of a design with ${name}`, async () =>
      look(await lab.report(name, experiment), name));
  }

  it("says what a slice holds still, on the page and in its SVG", async () => {
    await lab.visit(await lab.report("sliced", AWKWARD["names-and-sweep"]), async (page) => {
      const conditions = card(page, "Conditions");
      await see(conditions, "Held at: reach 1");
      assert.equal(
        await conditions.locator("[aria-label=cell]").first().locator("rect").count(),
        16,
      );
      await conditions.getByLabel("Across").selectOption({ label: "condition" });
      await checkLayout(page, "names-across");
      await conditions.getByLabel("Up").selectOption({ label: "the measure" });
      const save = button(page, "Download Conditions as SVG");
      assert.match(await download(page, save, "conditions.svg"), /meal_time 0.000125; reach 1/);
    });
  });

  it("says so when nothing varies, and shortens drawn values", async () => {
    const sample = { method: "sobol", size: 4, measure: "final_titan", factors };
    const ecosystem = { days: 2, population: { seeker: 5, raider: 1 } };
    await lab.visit(await lab.report("constant", { ecosystem, sample }), async (page) => {
      await see(card(page, "Sensitivity"), "does not vary");
      await see(card(page, "Conditions"), "All that are shown are 0");
      assert.match(await page.locator(".chip strong").last().textContent(), /^0\.0*\d{1,5}$/);
    });
  });

  it("offers in a report only what it holds", async () => {
    const evolution = {
      algorithm: "map_elites",
      population: 8,
      generations: 1,
      terrain: ["flat", "bumps"],
    };
    const experiment = { replicates: 26, evolution, sweep: { "evolution.trial_time": [1, 2] } };
    await lab.visit(`${await lab.report("offers", experiment)}#/?condition=1`, async (page) => {
      await see(card(page, "Gallery"), "the first 24 of 26");
      assert.equal(await page.getByLabel(/^(Terrain|Cell|Replicate)$/).count(), 0);
      assert.equal(await page.getByText(/Click a cell|^Next$/).count(), 0);
      assert((await card(page, "Gallery").locator("button:enabled").count()) <= 1);
      await see(card(page, "Settings").locator("pre").first(), "hidden_units: 8");
      await see(page, "For everything else, run");
    });
  });
}
