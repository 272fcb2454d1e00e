// What the tests of the replay share.

import assert from "node:assert/strict";
import { Reel } from "../../src/cli/replay/reel.js";
import { Road } from "../../src/cli/replay/road.js";
import { cells, drawn, text, value } from "./hands.js";
import { assertNear, dataOf, telemetry } from "./workshop.js";

/** @typedef {import("puppeteer-core").Page} Page */

/** @param {string} name */
export function reelOf(name) {
  const { track, reel } = dataOf(name);
  return Reel.open(reel, new Road(track));
}

/** @param {Page} page */
export async function look(page) {
  await page.waitForSelector("#car tr");
  await drawn(page);
  return {
    time: Number(await value(page, "#time")),
    view: await page.$eval("canvas", (it) => it.toDataURL()),
    driver: await text(page, "#car th:last-child"),
    car: Object.fromEntries(await cells(page, "car")),
  };
}

/** @type {(page: Page, time: number) => ReturnType<typeof look>} */
export async function lookAt(page, time) {
  await page.waitForSelector("#car tr");
  const seek = (/** @type {Element} */ bar, /** @type {number} */ to) =>
    Object.assign(bar, { value: to }).dispatchEvent(new Event("input"));
  await page.$eval("#time", seek, time);
  return look(page);
}

/**
 * The share of the picture that has a colour.
 * @type {(page: Page, colour: number) => Promise<number>}
 */
export const shareOf = (page, colour) =>
  page.$eval(
    "canvas",
    (canvas, wanted) => {
      const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      const bytes = new DataView(image?.data.buffer ?? new ArrayBuffer(0));
      let count = 0;
      for (let at = 0; at < bytes.byteLength; at += 4) {
        count += Number(bytes.getUint32(at) >>> 8 === wanted);
      }
      return count / (canvas.width * canvas.height);
    },
    colour,
  );

/**
 * @param {string} name of both the page and the telemetry, without an ending
 * @param {number} id
 */
export async function assertFollowsTelemetry(name, id) {
  const [reel, rows] = [await reelOf(`${name}.html`), telemetry(`${name}.csv`)];
  await reel.loadIntents(id);
  const racing = rows.filter((row) => row.time_s > 0 && row.time_s < reel.seconds);
  const misses = racing.flatMap(({ time_s, x_m, y_m, heading_rad }, tick) => {
    const car = reel.cars(time_s)[id];
    assertNear(Math.hypot(car.x - x_m, car.y - y_m), 0, 0.6);
    assertNear(Math.sin((car.heading - heading_rad) / 2), 0, 0.03);
    const aim = reel.intent(car, time_s)?.legs[0]?.points[12];
    if (!aim) return [];
    const soon = racing.slice(tick, tick + 200);
    return Math.min(...soon.map((row) => Math.hypot(row.x_m - aim.x, row.y_m - aim.y)));
  });
  assert(misses.length > Math.max(0.8 * racing.length, 1000));
  assertNear(misses.reduce((a, b) => a + b) / misses.length, 0, 1);
}
