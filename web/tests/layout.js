import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { until } from "./harness.js";

const WIDTHS = [390, 1280];

/** Runs in the page, and lists what a reader could not read or see. */
function flaws() {
  const found = [];
  const nameOf = (element) => element.closest("section")?.ariaLabel ?? "page";
  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const exceeds = (box, across, down) =>
    box.right - box.left > across && box.bottom - box.top > down;

  const labels = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [text, holder] = [node.data.trim(), node.parentElement];
    const skipped = "script, noscript, pre, option, textarea, .start-bar, [aria-label=tip]";
    if (!text || holder.closest(skipped) || !holder.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const frame = holder.closest(".chart, .card")?.getBoundingClientRect();
    for (const box of range.getClientRects()) {
      labels.push({ text, holder, box });
      const seen = frame && common(box, frame);
      if (seen && !exceeds(seen, box.width - 2, box.height - 4)) {
        found.push(`${nameOf(holder)}: "${text}" is cut off`);
      }
    }
  }
  for (const [i, one] of labels.entries()) {
    // A line's box is a little taller than its letters.
    const other = labels.slice(i + 1).find(({ box }) => exceeds(common(one.box, box), 1, 4));
    if (other) found.push(`${nameOf(one.holder)}: "${one.text}" overlaps "${other.text}"`);
  }

  const shapes = ["bar", "cell", "rect", "dot"].map((mark) => `.chart [aria-label=${mark}] > *`);
  for (const mark of document.querySelectorAll(`${shapes}, canvas, svg.body`)) {
    if (mark.tagName !== "g" && !exceeds(mark.getBoundingClientRect(), 0.5, 0.5)) {
      found.push(`${nameOf(mark)}: a ${mark.tagName} has no size`);
    }
  }
  for (const chart of document.querySelectorAll(".chart svg:not(svg svg)")) {
    const marks = chart.querySelectorAll(`${shapes}, [aria-label=line] path`);
    const bars = [...chart.querySelectorAll("[aria-label=bar] rect")];
    if (marks.length === 0) found.push(`${nameOf(chart)}: the chart is blank`);
    if (bars.length > 0 && bars.every((bar) => bar.getBoundingClientRect().width < 10)) {
      found.push(`${nameOf(chart)}: no bar has any length`);
    }
  }
  for (const table of document.querySelectorAll(".table")) {
    if (table.scrollWidth > table.clientWidth || table.scrollHeight > table.clientHeight)
      found.push(`${nameOf(table)}: a table hides some of its cells`);
  }
  for (const cause of document.querySelectorAll(":is(td, .causes) .fault")) {
    if (cause.textContent.length > 30 && cause.checkVisibility() && cause.offsetWidth < 200)
      found.push(`${nameOf(cause)}: a cause is too narrow to read`);
  }
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page is too wide");
  return found;
}

/** Every chart has been drawn at its present width. */
const isSettled = async () =>
  (await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 0, true)))) &&
  !document.querySelector(".spinner") &&
  [...document.querySelectorAll(".chart")].every((chart) => {
    const svg = chart.querySelector("svg");
    return svg
      ? Math.abs(svg.getAttribute("width") - chart.clientWidth) <= 1
      : /^(?!Loading)./.test(chart.textContent);
  });

/**
 * Fails if the page is hard to read at any width, or if `also` fails there. Keeps pictures if
 * SCREENSHOTS names a folder.
 */
export async function checkLayout(page, name, also) {
  const found = [];
  await page
    .getByText("As a table")
    .evaluateAll((all) => all.forEach((one) => (one.parentElement.open = true)));
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    await page.evaluate(() => scrollTo(0, 0));
    await also?.();
    await until(() => page.evaluate(isSettled));
    found.push(...(await page.evaluate(flaws)).map((flaw) => `${width} px, ${flaw}`));
    if (process.env.SCREENSHOTS) {
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      const path = join(process.env.SCREENSHOTS, `${name}-${width}.png`);
      await page.screenshot({ path, fullPage: true });
    }
  }
  assert.deepEqual(found, []);
}
