import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, field, see } from "./harness.js";
import { checkLayout } from "./layout.js";

/** `lab` runs the program that has the random walk, of which the page knows nothing. */
export function plainTests(lab) {
  it("gives a model that has no folder a form, a page and a report", async () => {
    const look = async (page, name) => {
      await card(page, "position").locator("[aria-label=line] path").waitFor();
      await see(card(page, "Conditions").locator("svg"), "up");
      assert.equal(await card(page, "Runs").locator("tbody tr").count(), 5);
      await see(card(page, "Outcomes"), "ahead");
      await checkLayout(page, name);
    };
    await lab.visit("#/new", async (page) => {
      await button(page, "Walk").click();
      await field(page, "Replicates").fill("5");
      await field(page, "Steps").fill("40");
      await button(page, "Sweep a key").click();
      await field(page, "Key").selectOption({ label: "up" });
      await field(page, "Values").fill("1, 0.5, 0.25");
      await button(page, "Start").click();
      await see(page.locator(".badge"), "Done");
      await look(page, "walk");
      // Every step of condition 0 goes up.
      await see(card(page, "Outcomes").getByRole("row", { name: /^position/ }), /^40$/);
    });
    const experiment = { replicates: 5, walk: {}, sweep: { "walk.up": [0.4, 0.6] } };
    await lab.visit(await lab.report("walk", experiment), (page) => look(page, "walk-report"));
  });
}
