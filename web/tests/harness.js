// A real coordinator, worker and Chromium on loopback. DEME names the program, and CHROMIUM the
// browser if it is not on PATH.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** Generous, for loaded machines and sanitizers. */
const PATIENCE_MS = 120_000;

function findChromium() {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  assert(process.env.CHROMIUM ?? found, "chromium is not on PATH; install it or set CHROMIUM");
  return process.env.CHROMIUM ?? found;
}

/** The first truthy value of `probe`. */
export async function until(probe) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert(Date.now() < deadline, `gave up waiting for ${probe}`);
    await sleep(100);
  }
}

export async function stop(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGTERM");
  await once(child, "exit");
}

export function csvRows(text) {
  const [columns, ...rows] = text
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

export class Lab {
  #children = [];
  #files = 0;
  #environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("DEME_")),
  );

  async open() {
    this.folder = mkdtempSync(join(tmpdir(), "deme-browser-"));
    this.browser = await chromium.launch({
      executablePath: findChromium(),
      timeout: PATIENCE_MS,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--no-proxy-server",
      ],
    });
    const { address, url } = await this.coordinator("cluster");
    this.url = url;
    this.#environment.DEME_COORDINATOR = address;
    this.start("worker", "--threads", "1");
  }

  async close() {
    await this.browser?.close();
    await Promise.all(this.#children.map(stop));
    rmSync(this.folder, { recursive: true, force: true });
  }

  start(...args) {
    const options = {
      cwd: this.folder,
      env: this.#environment,
      stdio: ["ignore", "pipe", "ignore"],
    };
    this.#children.push(spawn(process.env.DEME, args, options));
    return this.#children.at(-1);
  }

  /** Runs a command to its end, and gives its output. */
  async deme(...args) {
    const options = { cwd: this.folder, env: this.#environment };
    return (await promisify(execFile)(process.env.DEME, args, options)).stdout.trim();
  }

  async coordinator(name, { http = "127.0.0.1:0", flags = [] } = {}) {
    const file = join(this.folder, `addresses-${++this.#files}`);
    const child = this.start(
      "coordinator",
      "--data",
      name,
      "--listen",
      "127.0.0.1:0",
      "--http",
      http,
      "--address-file",
      file,
      ...flags,
    );
    const text = await until(() => existsSync(file) && readFileSync(file, "utf8"));
    const value = (key) => new RegExp(`${key}='(.*)'`).exec(text)[1];
    return { child, address: value("DEME_COORDINATOR"), url: value("DEME_DASHBOARD") };
  }

  write(text, extension = "yaml") {
    const path = join(this.folder, `file-${++this.#files}.${extension}`);
    writeFileSync(path, text);
    return path;
  }

  read(path) {
    return readFileSync(join(this.folder, path), "utf8");
  }

  submit(experiment) {
    return this.deme("submit", this.write(JSON.stringify(experiment), "json"));
  }

  /** The id of a job that has run to its end. */
  async finish(experiment) {
    const id = await this.submit(experiment);
    await this.deme("wait", id);
    return id;
  }

  async table(id, name) {
    return csvRows(await (await fetch(`${this.url}/api/v1/jobs/${id}/tables/${name}.csv`)).text());
  }

  /** Runs `act` on a page, which must throw nothing and load nothing from elsewhere. */
  async visit(address, act) {
    const url = new URL(address, this.url);
    const page = await this.browser.newPage({
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
      ignoreHTTPSErrors: true,
    });
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => new URL(request.url()).origin === url.origin || faults.push(request.url()),
    );
    try {
      await page.goto(url.href);
      await act(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  }
}

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const see = (scope, text) => scope.getByText(text).first().waitFor();

/** The text of the file that a click on `control` saves. */
export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await file.path(), "utf8");
}

export async function type(input, value) {
  await input.fill(String(value));
  await input.press("Enter");
}

/** Moves the pointer there first, as a hand does, since charts pick what was pointed at. */
export async function pointAndClick(page, target) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
  await page.locator("[aria-label=tip] text").first().waitFor();
  await page.mouse.down();
  await page.mouse.up();
}
