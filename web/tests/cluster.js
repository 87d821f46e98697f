import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { it } from "node:test";
import { button, card, choose, download, field, link, see, stop, type, until } from "./harness.js";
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

  it("notices a frozen coordinator, and says of a lost Pause that it is not confirmed", async () => {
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
      await page.getByText("Disconnected").waitFor({ state: "detached" });
      await see(card(page, "Jobs"), "Pause was not confirmed");
      await button(page, "Pause").click();
      await button(page, "Resume").waitFor();
      assert.equal(await page.getByRole("alert").count(), 0);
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

  it("adds up quick presses, and asks again before cancelling a job that has changed", async () => {
    const { child, url, address } = await lab.coordinator("hasty");
    const deme = (...args) => lab.deme(...args, "--coordinator", address);
    await deme("submit", lab.write("{priority: 1, ecosystem: {}}"));
    await lab.visit(url, async (page) => {
      let release;
      const held = new Promise((resolve) => (release = resolve));
      await page.route("**/priority", (route) => held.then(() => route.continue()));
      const priority = field(page, "Priority of job 1");
      for (let i = 0; i < 9; i++) {
        await priority.press("ArrowUp");
        if (i === 3) await page.waitForResponse("**/jobs?brief");
        if (i === 6) release();
      }
      await until(async () => JSON.parse(await deme("status", "1", "--json")).priority === 10);
      assert.equal(await priority.inputValue(), "10");

      await button(page, "Cancel").click();
      await button(page, "Yes, cancel").waitFor();
      await deme("pause", "1");
      await button(page, "Resume").waitFor();
      await button(page, "Cancel").click();
      await button(page, "Yes, cancel").click();
      await see(page, "at the request of the cluster's operator");
      assert.match(await deme("events"), /cancelled by the cluster's operator/);
    });
    await stop(child);
  });

  it("stays signed in to two clusters of one host, and signs out of one", async () => {
    const clusters = [await lab.secured("east"), await lab.secured("west")];
    await lab.visit(clusters[0].url, async (page) => {
      for (const { url, signIn } of clusters) {
        await page.goto(url);
        await signIn(page);
        await see(page, "No jobs yet");
      }
      await page.goto(clusters[0].url);
      await button(page, "Sign out").click();
      await see(page, "Sign in to deme");
      const statusOf = async ({ url }) => (await page.request.get(`${url}/api/v1/jobs`)).status();
      assert.deepEqual(await Promise.all(clusters.map(statusOf)), [401, 200]);
    });
    for (const { child } of clusters) await stop(child);
  });

  it("leaves no draft or upload to whoever signs in next", async () => {
    const { child, url, signIn } = await lab.secured("shared-tab");
    await lab.visit(`${url}/#/new`, async (page) => {
      const text = field(page, "Text of the experiment");
      await signIn(page);
      await button(page, "From a file").click();
      await text.fill("{ecosystem: {}, conditions: private.csv}");
      await choose(page, "The file for private.csv", lab.put("private.csv", "ecosystem.food\n7\n"));
      await see(page, "1 condition, 1 run");
      const stored = () => page.evaluate(() => JSON.stringify({ ...sessionStorage }));
      assert.match(await stored(), /private/);
      await button(page, "Sign out").click();
      await see(page, "Sign in to deme");
      assert.equal(await stored(), "{}");
      await signIn(page);
      await link(page, "New experiment").click();
      await button(page, "From a file").click();
      assert.equal(await text.inputValue(), "");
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
    const { child, url, as, signIn } = await lab.secured("secured");
    assert.match(url, /^https:/);
    await lab.deme("submit", lab.write("{replicates: 3, ecosystem: {}}"), ...as("client"));
    const place = `${url}/#/jobs/1?replicate=2`;
    await lab.visit(place, async (page) => {
      await type(page.locator("input[type=password]"), "wrong");
      await see(page, "That is not");
      await signIn(page);
      await card(page, "Replay").waitFor();
      assert.equal(page.url(), place);
      await page.getByText("Download", { exact: true }).click();
      assert.match(await download(page, link(page, "runs.csv"), "runs.csv"), /^condition,/);

      await page.context().clearCookies();
      await link(page, "Sign in").click();
      await signIn(page);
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
