import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { it } from "node:test";
import { button, card, download, see, stop, until } from "./harness.js";

export function clusterTests(lab) {
  it("says when it is empty, waiting, disconnected or at a missing job", async () => {
    const { child, url, address } = await lab.coordinator("alone");
    await lab.visit(url, async (page) => {
      await see(page, "No jobs yet");
      await see(page, "No workers are connected");
      await lab.deme("submit", lab.write("evolution: {}"), "--coordinator", address);
      await page.goto(`${url}/#/jobs/7`);
      await see(page, "Could not load job 7");
      await page.goto(`${url}/#/jobs/1`);
      await see(page, "No champion yet");
      await see(page.locator(".notice"), /worker/);

      await stop(child);
      await see(page, "Disconnected");
      const again = await lab.coordinator("alone", { http: new URL(url).host });
      await page.getByText("Disconnected").waitFor({ state: "detached" });
      await stop(again.child);
    });
  });

  it("starts a job from the form, with errors beside their fields", () =>
    lab.visit("#/new", async (page) => {
      await button(page, "Ecosystem").click();
      const food = page.getByLabel("Food", { exact: true });
      assert.equal(await food.inputValue(), "100");
      await food.fill("-3");
      await page.locator(".field", { has: food }).getByRole("alert").waitFor();
      await food.fill("4e1");
      await page.getByLabel("Days", { exact: true }).fill("5");
      await page.getByLabel("Titan", { exact: true }).fill("3");
      await button(page, "Sweep a key").click();
      await page.getByLabel("Key", { exact: true }).selectOption({ label: "meal_time" });
      await page.getByLabel("Values").fill("1 to 2 step 0");
      await card(page, "Sweep").getByRole("alert").waitFor();
      await page.getByLabel("Values").fill("1 to 2 step 0.5");
      await see(page, "3 conditions, 3 runs");
      const saved = await download(page, button(page, "Save as a file"));
      assert.match(saved, /food: 40\b/);
      assert.match(saved, /seeker: 25\b[^]*titan: 3\b/);
      await food.press("Enter");
      await see(page.locator(".badge"), "Done");
    }));

  it("opens no file that an experiment names", () =>
    lab.visit("#/new", async (page) => {
      await button(page, "From a file").click();
      const onDisk = lab.write("ecosystem.food\n10\n20\n", "csv");
      await page.getByLabel("Text of the experiment").fill(`ecosystem: {}\nconditions: ${onDisk}`);
      await see(page, /no file named .* was uploaded/);
    }));

  it("draws a running job, and pauses, resumes and cancels it by keyboard", async () => {
    const id = await lab.submit({
      name: "endless",
      evolution: { population: 8, generations: 1e6 },
    });
    const state = async () => JSON.parse(await lab.deme("status", id, "--json")).state;
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const curve = card(page, "Fitness").locator("[aria-label=line] path").first();
      const early = await curve.getAttribute("d");
      await until(async () => (await curve.getAttribute("d")) !== early);
      await see(page, /generations\/s · .* left/);

      await page.getByRole("link", { name: "Cluster" }).press("Enter");
      await see(card(page, "Workers"), "Working");
      const row = page.getByRole("row", { name: "endless" });
      await button(row, "Pause").press("Enter");
      await see(row, "Paused");
      assert.equal(await state(), "paused");
      await page.keyboard.press("Enter");
      await button(row, "Pause").waitFor();
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      await button(row, "Yes, cancel").press("Enter");
      await see(row, "Cancelled");
      assert.equal(await state(), "cancelled");
    });
  });

  it("asks for the secret of a secured cluster", async () => {
    await lab.deme("credentials", "--out", "keys");
    const { child, url } = await lab.coordinator("secured", {
      flags: ["--credentials", "keys/coordinator.credentials"],
    });
    assert.match(url, /^https:/);
    await lab.visit(url, async (page) => {
      const secret = page.locator("input[type=password]");
      await secret.fill(/secret\W+(\w{20,})/.exec(lab.read("keys/client.credentials"))[1]);
      await secret.press("Enter");
      await see(page, "No jobs yet");
      await page.context().clearCookies();
      await see(page, "You are signed out");
    });
    await stop(child);
  });

  it("runs jobs and answers health checks while downloads are stuck", async () => {
    const id = await lab.finish({ replicates: 100, ecosystem: { days: 2000, food: 0 } });
    const stuck = [];
    for (let i = 0; i < 4; i++) {
      const [unread] = await once(
        get(`${lab.url}/api/v1/jobs/${id}/tables/series.csv`),
        "response",
      );
      assert.equal(unread.statusCode, 200);
      stuck.push(unread.on("error", () => undefined));
    }
    const next = await lab.finish({ ecosystem: { days: 2 } });
    for (const path of ["healthz", `api/v1/jobs/${next}/conditions/0`]) {
      assert.equal((await fetch(`${lab.url}/${path}`)).status, 200);
    }
    assert(stuck.every((unread) => !unread.complete));
    for (const unread of stuck) unread.destroy();
  });

  it("refuses a page of another origin", async () => {
    const response = await fetch(`${lab.url}/api/v1/jobs`, {
      method: "POST",
      headers: { Origin: "http://127.0.0.1:1" },
      body: JSON.stringify({ experiment: "ecosystem: {}" }),
    });
    assert.equal(response.status, 403);
  });
}
