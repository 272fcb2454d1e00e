// What a reader sees of a page, and what a finger does to it.
import assert from "node:assert/strict";

/**
 * @typedef {import("puppeteer-core").Page} Page
 * @typedef {{ x: number, y: number }} Pixel
 */

export const DESK = { width: 1280, height: 800 };
/** What a phone's browser leaves of its screen. */
export const PHONE = { width: 390, height: 664, hasTouch: true };
const MOVES = 5;

/**
 * Waits until the page has drawn what it was just asked to.
 * @param {Page} page
 */
export function drawn(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((it) => it.textContent ?? ""));

/** @type {(page: Page, selector: string) => Promise<string>} */
export const text = (page, selector) => page.$eval(selector, (it) => it.textContent ?? "");

/** @type {(page: Page, selector: string, name: string) => Promise<string>} */
export const attribute = (page, selector, name) =>
  page.$eval(selector, (it, name) => it.getAttribute(name) ?? "", name);

/** @type {(page: Page, selector: string) => Promise<string>} */
export const value = (page, selector) =>
  page.$eval(selector, (it) => /** @type {HTMLInputElement} */ (it).value);

/** @type {(page: Page, selector: string) => Promise<DOMRect[]>} */
export const boxes = (page, selector) =>
  page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));

/**
 * The texts of a table below its headings.
 * @param {Page} page
 * @param {string} id
 */
export function cells(page, id) {
  return page.$$eval(`#${id} tr`, (rows) =>
    rows.slice(1).map((row) => [...row.children].map((it) => it.textContent ?? "")),
  );
}

/**
 * Whether an element's middle is on the screen, with nothing over it.
 * @type {(page: Page, selector: string) => Promise<boolean>}
 */
export const isInSight = (page, selector) =>
  page.$eval(selector, (it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/** @type {(page: Page, selector: string) => Promise<void>} */
export const scrollTo = (page, selector) =>
  page.$eval(selector, (it) => it.scrollIntoView({ block: "center" }));

/** @type {(page: Page, selector: string) => Promise<Pixel>} */
export async function middle(page, selector) {
  assert(await isInSight(page, selector), `${selector} is out of sight`);
  const [{ x, y, width, height }] = await boxes(page, selector);
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

/**
 * It does not scroll, so the element has to be in sight.
 * @type {(page: Page, selector: string) => Promise<void>}
 */
export async function tap(page, selector) {
  const { x, y } = await middle(page, selector);
  await page.touchscreen.tap(x, y);
  await drawn(page);
}

/**
 * Moves a finger from an element's middle.
 * @type {(page: Page, selector: string, right: number, down: number) => Promise<void>}
 */
export async function slide(page, selector, right, down) {
  const { x, y } = await middle(page, selector);
  const finger = await page.touchscreen.touchStart(x, y);
  for (let move = 1; move <= MOVES; move++) {
    await finger.move(x + (right * move) / MOVES, y + (down * move) / MOVES);
  }
  // A finger that leaves in motion flings the page, and the next tap would only stop that.
  await new Promise((done) => setTimeout(done, 150));
  await finger.end();
  await drawn(page);
}

/**
 * Spreads two fingers to 2.25 times their distance.
 * @type {(page: Page, selector: string) => Promise<void>}
 */
export async function spread(page, selector) {
  const { x, y } = await middle(page, selector);
  const left = await page.touchscreen.touchStart(x - 40, y);
  const right = await page.touchscreen.touchStart(x + 40, y);
  await left.move(x - 90, y);
  await right.move(x + 90, y);
  // Fingers that lift while moving make a fling, and the next tap would only stop that.
  await new Promise((rested) => setTimeout(rested, 300));
  await left.end();
  await right.end();
  await drawn(page);
}
