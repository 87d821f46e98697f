import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, field, link, see, stop, type, until } from "./harness.js";
import { checkLayout } from "./layout.js";

export function sharingTests(lab) {
  it("shows a person everybody's jobs, workers and events, and lets them change their own", async () => {
    const { child, url, file, as, signIn } = await lab.secured("shared");
    const submit = (name, experiment) => lab.deme("submit", lab.write(experiment), ...as(name));
    for (const name of ["alice", "bob"]) {
      await lab.deme("grant", name, "--out", file(name), ...as("client"));
    }
    const worker = lab.start("worker", "--threads", "1", "--name", "node-7", ...as("worker"));
    await lab.deme("wait", await submit("bob", "{name: <b>Census, ecosystem: {}}"), ...as("bob"));
    await stop(worker);
    await submit("bob", "{name: Famine, ecosystem: {}}");
    await submit("alice", "{name: Walkers, evolution: {}}");

    await lab.visit(url, async (page) => {
      await signIn(page, "alice");
      const row = (name) => page.getByRole("row", { name });
      await button(row("Walkers"), "Pause").waitFor();
      assert.equal(await row("Famine").locator("button, input").count(), 0);
      await type(field(page, "Priority of job 3"), 7);
      await until(
        async () =>
          JSON.parse(await lab.deme("status", "3", "--json", ...as("bob"))).priority === 7,
      );
      await button(page, "With departed").click();
      await see(row("node-7"), "Departed");
      await checkLayout(page, "shared-cluster");

      const names = () => card(page, "Jobs").getByRole("link").allTextContents();
      await field(page, "Owner").selectOption({ label: "Mine" });
      assert.deepEqual(await names(), ["Walkers"]);
      await field(page, "Owner").selectOption({ label: "bob" });
      await field(page, "State").selectOption({ label: "Queued" });
      assert.deepEqual(await names(), ["Famine"]);
      await field(page, "State").selectOption({ label: "Any" });
      await field(page, "Name").fill("cEn");
      assert.deepEqual(await names(), ["<b>Census"]);

      await link(page, "<b>Census").click();
      await see(card(page, "Work done"), "node-7");
      await checkLayout(page, "shared-job");
      await link(page, "History").click();
      await see(page, "job 1 (<b>Census) was submitted by bob");
      assert.equal(await page.getByText("job 3").count(), 0);
      await button(page, "Show all").click();
      await see(page, "job 3 was given priority 7 by alice");
      await checkLayout(page, "events");

      await lab.deme("revoke", "alice", ...as("client"));
      await see(page, "You are signed out");
    });
    await stop(child);
  });
}
