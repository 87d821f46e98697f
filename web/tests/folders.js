import assert from "node:assert/strict";
import { once } from "node:events";
import { it } from "node:test";
import { button, card, download, link, see, stop, type } from "./harness.js";

const MARKUP = "</script><b id=bold>R&D</b> <!-- @ANSWERS@";

export function folderTests(lab) {
  it("opens an ecosystem's report from disk, with names as text", async () => {
    const conditions = [
      { name: MARKUP, "ecosystem.food": 50 },
      { name: "plenty", "ecosystem.food": 150 },
    ];
    const report = await lab.report("foraging", {
      name: MARKUP,
      replicates: 3,
      ecosystem: { days: 50 },
      conditions,
    });
    await lab.visit(report, async (page) => {
      assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), MARKUP);
      await see(page.locator(".condition-bar"), MARKUP);
      await see(card(page, "Settings"), "days: 50");
      await see(card(page, "Outcomes"), "final_seeker");
      assert.equal(await page.locator("#bold").count(), 0);

      const svg = await download(
        page,
        button(page, "Download Conditions as SVG"),
        "conditions.svg",
      );
      const text = await page.evaluate(
        (source) =>
          new DOMParser()
            .parseFromString(source, "image/svg+xml")
            .querySelector("svg:root:not(:has(parsererror))").textContent,
        svg,
      );
      assert(text.includes("</script><b id=bold>"));

      await type(page.getByLabel("Go to day"), 49);
      await button(page, "Skip the day").click();
      await see(page, "the report ends here");
      await page.goto(`${report}#/?replicate=2`);
      await see(page, "Not in this report");
    });
  });

  it("shows an evolution's folder as a report and through deme view", async () => {
    const report = await lab.report("walkers", {
      evolution: { population: 8, generations: 520, trial_time: 0.5 },
    });
    const server = lab.start("view", "walkers", "--http", "127.0.0.1:0");
    const url = String((await once(server.stdout, "data"))[0]).trim();
    for (const address of [report, url]) {
      await lab.visit(address, async (page) => {
        await see(page, "Best so far");
        const firstTick = card(page, "Selected fitness")
          .locator("[aria-label='x-axis tick label'] text")
          .first();
        assert.equal(await firstTick.textContent(), "0");
        await button(page, "Last 500").click();
        await page.reload();
        await firstTick.filter({ hasText: /^(50|100)$/ }).waitFor();
      });
    }
    await lab.visit(url, async (page) => {
      const menu = page.getByText("Download", { exact: true });
      for (const name of ["summary.csv", "report.html", "summary.csv"]) {
        await menu.click();
        assert(
          (await download(page, link(page, name), name)) === lab.read(`walkers/${name}`),
          name,
        );
        await link(page, name).waitFor({ state: "hidden" });
      }
      for (const dismiss of [() => page.keyboard.press("Escape"), () => page.mouse.click(5, 300)]) {
        await menu.click();
        await link(page, "runs.csv").waitFor();
        await dismiss();
        await link(page, "runs.csv").waitFor({ state: "hidden" });
      }
    });
    await stop(server);
    assert.equal(server.exitCode, 0);
  });
}
