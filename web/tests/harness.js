// A real coordinator, worker and Chromium on loopback. DEME names the program, DEME_WITH_WALK the
// one that also has the tests' own model, and CHROMIUM the browser if it is not on PATH.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** Generous, for loaded machines and sanitizers. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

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
  const lines = [[]];
  for (const [, quoted, plain, end] of text
    .trim()
    .matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n|$)/g)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "") break;
    if (end === "\n") lines.push([]);
  }
  const [columns, ...rows] = lines;
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

export class Lab {
  #children = [];
  #files = 0;
  #environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("DEME_")),
  );

  /** With the program that this variable names. */
  constructor(variable = "DEME") {
    this.program = process.env[variable];
  }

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
    return this.#spawn(args);
  }

  #spawn(args, variables = {}) {
    const options = {
      cwd: this.folder,
      env: { ...this.#environment, ...variables },
      stdio: ["ignore", "pipe", "ignore"],
    };
    this.#children.push(spawn(this.program, args, options));
    return this.#children.at(-1);
  }

  /** Runs a command to its end, and gives its output. */
  async deme(...args) {
    const options = { cwd: this.folder, env: this.#environment };
    return (await promisify(execFile)(this.program, args, options)).stdout.trim();
  }

  async coordinator(name, { http = "127.0.0.1:0", flags = [], variables } = {}) {
    const file = join(this.folder, `addresses-${++this.#files}`);
    const places = ["--data", name, "--listen", "127.0.0.1:0", "--http", http];
    const child = this.#spawn(
      ["coordinator", ...places, "--address-file", file, ...flags],
      variables,
    );
    const text = await until(() => existsSync(file) && readFileSync(file, "utf8"));
    const value = (key) => new RegExp(`${key}='(.*)'`).exec(text)[1];
    return { child, address: value("DEME_COORDINATOR"), url: value("DEME_DASHBOARD") };
  }

  /** One with credentials. `as` gives the flags of a command, and `signIn` fills in a page's form. */
  async secured(name) {
    await this.deme("credentials", "--out", `${name}-keys`);
    const file = (holder) => `${name}-keys/${holder}.credentials`;
    const cluster = await this.coordinator(name, { flags: ["--credentials", file("coordinator")] });
    const secretOf = (holder) => /secret\W+(\w{20,})/.exec(this.read(file(holder)))[1];
    return {
      ...cluster,
      file,
      as: (holder) => ["--coordinator", cluster.address, "--credentials", file(holder)],
      signIn: (page, holder = "client") =>
        type(page.locator("input[type=password]"), secretOf(holder)),
    };
  }

  put(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  write(text, extension = "yaml") {
    return this.put(`file-${++this.#files}.${extension}`, text);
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

  /** Runs an experiment, or the file of one, into the folder `name`. Gives its report's address. */
  async report(name, experiment, overrides = []) {
    const file =
      typeof experiment === "string" ? experiment : this.write(JSON.stringify(experiment), "json");
    await this.deme("run", file, "--out", name, ...overrides.flatMap((one) => ["--set", one]));
    assert(Buffer.byteLength(this.read(`${name}/report.html`)) < 5e6);
    return pathToFileURL(join(this.folder, name, "report.html")).href;
  }

  async answer(path) {
    return (await fetch(`${this.url}/api/v1/${path}`)).json();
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
      (request) => new URL(request.url()).hostname === url.hostname || faults.push(request.url()),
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
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const see = (scope, text) => scope.getByText(text).first().waitFor();

/** The bytes of the file that a click on `control` saves, which must be called `name`. */
export async function downloadBytes(page, control, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  assert.equal(file.suggestedFilename(), name);
  return readFileSync(await file.path());
}

export const download = async (page, control, name) =>
  String(await downloadBytes(page, control, name));

/** Through the browser's dialogue, which says nothing if the file is the one that it has already. */
export async function choose(page, label, path, ...more) {
  const input = field(page, label);
  const held = await input.evaluate(({ files }) => files[0]?.name);
  if (held && path.endsWith(`/${held}`)) return;
  const [dialogue] = await Promise.all([page.waitForEvent("filechooser"), input.click()]);
  await dialogue.setFiles([path, ...more]);
}

export async function type(input, value) {
  await input.fill(String(value));
  await input.press("Enter");
}

/** Near a corner, since a hand seldom hits the middle. */
export async function clickOffCentre(page, target) {
  await target.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + 0.93 * width, y + 0.12 * height, { steps: 2 });
  await page.mouse.down();
  await page.mouse.up();
}
