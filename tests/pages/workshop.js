// What the tests share: the built program, a folder to work in, and a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";
import { DESK, drawn, PHONE } from "./hands.js";

/** @typedef {import("puppeteer-core").Page} Page */

const repository = resolve(import.meta.dirname, "../..");
const program =
  process.env.UNSTUCK ??
  resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "debug/unstuck");
const folder = mkdtempSync(join(tmpdir(), "unstuck-pages-"));

/** A name that would run as a script, or break the page, if it were not kept as text. */
export const INTRUDER = "</script><!--<intruder>";

const browser = await launch();
export const needsBrowser = { skip: !browser && "needs a browser" };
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

/** Writes `dry.xml`, with too little fuel for a race. */
export function bringDryTank(/** @type {number} */ litres) {
  const fuel = `<attnum name="initial fuel" unit="l" val="${litres}"/>`;
  write("dry.xml", `<params name="dry"><section name="Car">${fuel}</section></params>`);
}

/**
 * The rows of telemetry whose names hold no commas, as texts.
 * @param {string} name
 */
export function textRows(name) {
  const [columns, ...rows] = read(name)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
}

/** @param {string} name */
export function telemetry(name) {
  return textRows(name).map((row) =>
    Object.fromEntries(Object.entries(row).map(([column, text]) => [column, Number(text)])),
  );
}

/** @type {(name: string, rows: object[]) => void} */
export function writeRows(name, rows) {
  write(name, `${[Object.keys(rows[0]), ...rows.map(Object.values)].join("\n")}\n`);
}

/** @param {string} name */
export const addressOf = (name) => pathToFileURL(join(folder, name)).href;

/** What the program left for a page's scripts. */
export const dataOf = (/** @type {string} */ name) =>
  JSON.parse(read(name).split(/id="data">|<\/script>/)[1]);

/**
 * Lets `visit` work a page, which must not fail, fetch, overflow or let the intruder in.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} visit
 * @param {import("puppeteer-core").Viewport} screen
 */
export async function open(name, visit, screen = DESK) {
  assert(browser);
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (it) => it.isNavigationRequest() || faults.push(it.url()));
  try {
    await page.setViewport(screen);
    await page.goto(addressOf(name));
    await visit(page);
    for (const width of [DESK.width, PHONE.width - 10]) {
      await page.setViewport({ ...screen, width });
      await drawn(page);
      assert(await page.$eval("html", (it) => it.scrollWidth === it.clientWidth), "it overflows");
    }
    assert.equal(await page.$("intruder"), null);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

/** @type {(actual: number, expected: number, tolerance: number) => void} */
export function assertNear(actual, expected, tolerance) {
  assert(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not within ${tolerance} of ${expected}`,
  );
}

/** @param {DOMRect[]} discs */
export function assertApart(discs) {
  discs.forEach(({ x, y, width }, index) => {
    assert(discs.slice(0, index).every((it) => Math.hypot(it.x - x, it.y - y) > 0.85 * width));
  });
}
