// What the tests share: the built program, a folder to work in, and a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const repository = resolve(import.meta.dirname, "../..");
const program =
  process.env.UNSTUCK ??
  resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "debug/unstuck");
const folder = mkdtempSync(join(tmpdir(), "unstuck-pages-"));

/** A name that would run as a script, or break the page, if it were not kept as text. */
export const INTRUDER = "</script><!--<intruder>";

const browser = await launch();
export const needsBrowser = { skip: !browser && "needs Chromium" };
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} command with arguments that hold no spaces */
export function unstuck(command) {
  return execFileSync(program, command.split(" "), { cwd: folder, encoding: "utf8" });
}

/** @param {string} name */
export const read = (name) => readFileSync(join(folder, name), "utf8");

/** @type {(name: string, text: string) => void} */
export const write = (name, text) => writeFileSync(join(folder, name), text);

/**
 * Brings one of the odd tracks, whose first segment is given the intruder's name.
 * @param {string} name
 */
export function bringTrack(name) {
  copyFileSync(join(repository, "track-data/odd", name), join(folder, name));
  const written = INTRUDER.replaceAll("<", "&lt;");
  const xml = read(name);
  const first = xml.match(/"Track Segments">[^"]*"([^"]*)/)?.[1];
  write(name, xml.replace(new RegExp(`(section name|val)="${first}"`, "g"), `$1="${written}"`));
}

/**
 * The rows of telemetry whose names hold no commas.
 * @param {string} name
 */
export function telemetry(name) {
  const [columns, ...rows] = read(name)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) =>
    Object.fromEntries(columns.map((column, at) => [column, Number(row[at])])),
  );
}

/**
 * Lets `visit` work a page, which must not fail, fetch, overflow or let the intruder in.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} visit
 */
export async function open(name, visit) {
  assert(browser);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const address = pathToFileURL(join(folder, name)).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== address && faults.push(request.url()));
  await page.goto(address);
  await visit(page);
  for (const width of [1280, 380]) {
    await page.setViewportSize({ width, height: 800 });
    await drawn(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
  assert.equal(await page.locator("intruder").count(), 0);
  assert.deepEqual(faults, []);
  await page.close();
}

/**
 * Waits until the page has drawn what it was just asked to.
 * @param {Page} page
 */
export function drawn(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/**
 * The texts of a table below its headings.
 * @param {Page} page
 * @param {string} id
 */
export function cells(page, id) {
  const texts = (/** @type {Element[]} */ rows) =>
    rows.slice(1).map((row) => [...row.children].map((it) => it.textContent ?? ""));
  return page.locator(`#${id} tr`).evaluateAll(texts);
}

/** @type {(actual: number, expected: number, tolerance: number) => void} */
export function assertNear(actual, expected, tolerance) {
  assert(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not within ${tolerance} of ${expected}`,
  );
}
