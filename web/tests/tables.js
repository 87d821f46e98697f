// Holds what a job's page says against the tables that the same server gives.
import assert from "node:assert/strict";
import { card, csvRows, until } from "./harness.js";

const numberOf = (text) => Number(text.replaceAll(",", "").replace("−", "-"));
const textOf = (count) => count.toLocaleString("en-US");
const valuesOf = (rows, column) => rows.flatMap((row) => (row[column] ? Number(row[column]) : []));

function groupsOf(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

/** `text` must be `cell`, rounded to the digits that it has, which are at least `digits`. */
export function assertShows(text, cell, what, digits = 4) {
  if (cell === "" || cell === undefined) return assert.equal(text, "–", what);
  if (Number.isNaN(Number(cell))) return assert.equal(text, cell, what);
  const [, decimals = "", exponent = 0] = /^[^.e]*\.?(\d*)(?:e(.*))?$/.exec(
    text.replaceAll("−", "-"),
  );
  const unit = Math.min(10 ** (exponent - decimals.length), Math.abs(cell) * 10 ** (1 - digits));
  const gap = Math.abs(numberOf(text.replaceAll("−", "-")) - cell);
  assert(gap <= 0.5001 * unit, `${what}: the page has ${text}, and the table ${cell}`);
}

/** As rows of cells by their titles. */
const rowsIn = (page, name) =>
  page
    .locator(`.table[aria-label="${name}"] tbody tr`)
    .evaluateAll((rows) =>
      rows.map(({ cells }) =>
        Object.fromEntries([...cells].map((td) => [td.dataset.title, td.textContent])),
      ),
    );

const noteOf = (page, name) => card(page, name).locator("header p").textContent({ timeout: 2000 });

async function compareOutcomes(page, { outcomes }) {
  const shown = await rowsIn(page, "Table of outcomes");
  assert.deepEqual(
    shown.map((row) => row.Measure),
    outcomes.map((row) => row.measure),
  );
  const columns = { n: "n", Mean: "mean", SD: "sd", Least: "min", Median: "median", Most: "max" };
  for (const [i, row] of outcomes.entries()) {
    for (const [title, column] of Object.entries(columns))
      assertShows(shown[i][title], row[column], `${column} of ${row.measure}`);
  }
}

async function compareRuns(page, { runs }) {
  const listed = runs.filter(({ replicate }) => replicate < 24);
  const tiles = await card(page, "Gallery").locator(".gallery strong").allTextContents();
  const rows = await rowsIn(page, "Table of runs");
  assert.equal(tiles.length + rows.length, listed.length);
  tiles.forEach((text, i) => assertShows(text, listed[i].best_fitness, `champion ${i}`, -9));
  for (const [i, { Status: status, ...cells }] of rows.entries()) {
    assert.equal(status, listed[i].failure ? `Failed: ${listed[i].failure}` : listed[i].status);
    for (const [title, text] of Object.entries(cells))
      assertShows(text, listed[i][title.replace("Replicate", "replicate")], `${title} of run ${i}`);
  }
}

async function compareFailures(page, title, runs) {
  const causes = groupsOf(
    runs.filter(({ failure }) => failure),
    ({ failure }) => failure,
  );
  const shown = await card(page, title)
    .getByRole("listitem")
    .evaluateAll((items) =>
      items.map((item) => [item.lastChild.textContent, parseInt(item.firstChild.textContent)]),
    );
  assert.deepEqual(
    new Map(shown),
    new Map([...causes].map(([cause, some]) => [cause, some.length])),
  );
}

/** Each curve's note has the fewest and the most runs that series.csv has at any step. */
async function compareCurves(page, { series }) {
  for (const [name, rows] of groupsOf(series, (row) => row.series ?? "Selected fitness")) {
    const byStep = groupsOf(rows, (row) => row.step ?? row.generation);
    const counts = [...byStep.values()].map((some) => some.length);
    const [least, most] = [Math.min(...counts), Math.max(...counts)].map(textOf);
    const varies = least !== most;
    const expected =
      most === "1" ? "Of one run" : `Mean of ${varies ? `${least} to ` : ""}${most} runs`;
    const note = await noteOf(page, name);
    assert(note.includes(expected), `${name}: "${note}" lacks "${expected}"`);
    const marks = await card(page, name).getByText(/^n = /).allTextContents();
    assert.equal(marks.join(" ").includes(least), varies, `${name}: ${marks}`);
  }
}

async function compareSweep(page, { runs, outcomes }) {
  const sweep = card(page, "Conditions");
  const measure = await sweep.getByLabel("Measure").locator(":checked").textContent();
  const rows = await rowsIn(page, "Table of conditions");
  assert(rows.length > 1);
  const marks = { failed: 0, lacking: 0 };
  for (const [i, shown] of rows.entries()) {
    const own = runs.filter(({ condition }) => Number(condition) === i);
    const row = outcomes.find((one) => Number(one.condition) === i && one.measure === measure);
    assertShows(shown.Mean, row?.mean, `mean of condition ${i}`);
    assertShows(shown.Most, row?.max, `most of condition ${i}`);
    assert.equal(numberOf(shown.n) || 0, Number(row?.n ?? 0));
    const failed = own.filter(({ failure }) => failure).length;
    assert.equal(numberOf(shown.Failed ?? "0") || 0, failed);
    if (failed > 0) marks.failed++;
    else if (!row && own[0]?.status === "done") marks.lacking++;
  }
  const isDrawn = outcomes.some((row) => row.measure === measure);
  for (const [name, count] of Object.entries(isDrawn ? marks : {}))
    assert.equal(await sweep.locator(`[aria-description=${name}] > *`).count(), count, name);

  const finished = runs.every(({ status }) => status === "done") && "best_fitness" in runs[0];
  const tiles = card(page, "Best creatures").locator(".gallery strong");
  const bests = [...groupsOf(finished ? runs : [], (run) => run.condition).values()];
  for (const [i, own] of bests.entries()) {
    const best = Math.max(...valuesOf(own, "best_fitness"));
    assertShows((await tiles.allTextContents())[i] ?? "", best, `best of condition ${i}`, -9);
  }
}

/** The page is that of one `condition` of a sweep. It may take a moment to catch up. */
export async function compareWithTables(page, id, condition) {
  const [all, own] = [{}, {}];
  for (const name of ["runs", "outcomes", "series"]) {
    const address = new URL(`/api/v1/jobs/${id}/tables/${name}.csv`, page.url()).href;
    all[name] = csvRows(await (await page.request.get(address)).text());
    own[name] = all[name].filter((row) => Number(row.condition) === condition);
  }
  assert(own.runs.length > 0);
  let fault;
  const agrees = async () => {
    try {
      await compareOutcomes(page, own);
      await compareRuns(page, own);
      await compareCurves(page, own);
      await compareFailures(page, "Failures", own.runs);
      await compareFailures(page, "All failures", all.runs);
      await compareSweep(page, all);
      return true;
    } catch (error) {
      fault = error;
    }
  };
  await until(agrees).catch(() => Promise.reject(fault));
}
