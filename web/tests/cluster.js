import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { it } from "node:test";
import { button, card, download, link, see, stop, type, until } from "./harness.js";
import { checkLayout } from "./layout.js";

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

  it("notices a frozen coordinator, and forgets the errors once it thaws", async () => {
    const { child, url, address } = await lab.coordinator("frozen");
    await lab.deme("submit", lab.write("ecosystem: {}"), "--coordinator", address);
    await lab.visit(url, async (page) => {
      await button(page, "Pause").waitFor();
      child.kill("SIGSTOP");
      try {
        await page.getByText("Disconnected").waitFor({ timeout: 30_000 });
      } finally {
        child.kill("SIGCONT");
      }
      await page.getByText("Disconnected").waitFor({ state: "detached" });
      await page.context().setOffline(true);
      await button(page, "Pause").click();
      await see(card(page, "Jobs"), "deme does not answer");
      await page.context().setOffline(false);
      await until(async () => (await page.getByRole("alert").count()) === 0);
    });
    await stop(child);
  });

  it("pages through jobs, one of them nameless, and takes a double click for one", async () => {
    const { child, url } = await lab.coordinator("crowded");
    const body = JSON.stringify({ experiment: '{name: "", ecosystem: {}}' });
    for (let i = 0; i < 26; i++) await fetch(`${url}/api/v1/jobs`, { method: "POST", body });
    const state = async () => (await (await fetch(`${url}/api/v1/jobs/1`)).json()).state;
    await lab.visit(`${url}/#/?page=9`, async (page) => {
      await see(page, "26 to 26 of 26");
      await button(page, "Previous").click();
      await see(page, "1 to 25 of 26");
      await checkLayout(page, "cluster");
      await page.goBack();
      await link(page, "Job 1").click();
      await see(page.getByRole("heading", { level: 1 }), "Job 1");
      await button(page, "Pause").dblclick({ delay: 150 });
      await button(page, "Resume").waitFor();
      await button(page, "Cancel").dblclick({ delay: 150 });
      await button(page, "Keep").click();
      assert.equal(await state(), "paused");
    });
    await stop(child);
  });

  it("offers to resume a finished job that is suspect", async () => {
    const id = await lab.finish({ ecosystem: { days: 1 } });
    const job = { ...(await lab.answer(`jobs/${id}`)), suspect: "a worker was wrong" };
    await lab.visit("#/", async (page) => {
      await page.route(`**/jobs/${id}`, (route) => route.fulfill({ json: job }));
      await page.goto(`${lab.url}/#/jobs/${id}`);
      await see(page, "These results are suspect");
      await Promise.all([
        page.waitForRequest(`**/jobs/${id}/resume`),
        button(page, "Resume").click(),
      ]);
    });
  });

  it("draws a running job, and pauses, resumes and cancels it by keyboard", async () => {
    const id = await lab.submit({
      name: "endless",
      evolution: { population: 8, generations: 1e6 },
    });
    const state = async () => JSON.parse(await lab.deme("status", id, "--json")).state;
    await lab.visit(`#/jobs/${id}`, async (page) => {
      const curve = card(page, "Selected fitness").locator("[aria-label=line] path").first();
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

  it("asks for the secret of a secured cluster, and then goes where the link led", async () => {
    await lab.deme("credentials", "--out", "keys");
    const { child, url, address } = await lab.coordinator("secured", {
      flags: ["--credentials", "keys/coordinator.credentials"],
    });
    assert.match(url, /^https:/);
    const flags = ["--coordinator", address, "--credentials", "keys/client.credentials"];
    await lab.deme("submit", lab.write("{replicates: 3, ecosystem: {}}"), ...flags);
    const secret = /secret\W+(\w{20,})/.exec(lab.read("keys/client.credentials"))[1];
    const place = `${url}/#/jobs/1?replicate=2`;
    await lab.visit(place, async (page) => {
      const signIn = (text) => type(page.locator("input[type=password]"), text);
      await signIn("wrong");
      await see(page, "That is not");
      await signIn(secret);
      await card(page, "Replay").waitFor();
      assert.equal(page.url(), place);
      await page.getByText("Download", { exact: true }).click();
      assert.match(await download(page, link(page, "runs.csv"), "runs.csv"), /^condition,/);

      await page.context().clearCookies();
      await link(page, "Sign in").click();
      await signIn(secret);
      await card(page, "Replay").waitFor();
      assert.equal(page.url(), place);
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
