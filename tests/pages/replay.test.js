import assert from "node:assert/strict";
import { test } from "node:test";
import { Reel } from "../../src/cli/replay/reel.js";
import { Road } from "../../src/cli/replay/road.js";
import { findProgram } from "./browser.js";
import {
  assertNear,
  bringTrack,
  cells,
  drawn,
  INTRUDER,
  needsBrowser,
  open,
  read,
  telemetry,
  unstuck,
} from "./workshop.js";

/** @typedef {import("playwright-core").Page} Page */

bringTrack("hilly.xml");
unstuck("sim --track hilly.xml --cars 3 --laps 2 --replay field.html --telemetry field.csv");

/** @param {string} name */
function reelOf(name) {
  const { track, reel } = JSON.parse(read(name).split(/id="data">|<\/script>/)[1]);
  return Reel.open(reel, new Road(track));
}

/** @param {Page} page */
async function look(page) {
  await page.waitForSelector("#car tr");
  await drawn(page);
  return {
    time: Number(await page.inputValue("#time")),
    view: await page.evaluate(() => document.querySelector("canvas")?.toDataURL()),
    driver: await page.locator("#car th").last().textContent(),
    car: Object.fromEntries(await cells(page, "car")),
  };
}

/**
 * @param {string} name of both the page and the telemetry, without an ending
 * @param {number} id
 */
async function assertFollowsTelemetry(name, id) {
  const [reel, rows] = [await reelOf(`${name}.html`), telemetry(`${name}.csv`)];
  await reel.loadIntents(id);
  const racing = rows.filter((row) => row.time_s > 0 && row.time_s < reel.seconds);
  assert(racing.length > 1000);
  const misses = racing.map(({ time_s, x_m, y_m, heading_rad }) => {
    const car = reel.cars(time_s)[id];
    assertNear(Math.hypot(car.x - x_m, car.y - y_m), 0, 0.6);
    assertNear(Math.sin((car.heading - heading_rad) / 2), 0, 0.03);
    const aim = reel.intent(car, time_s)?.path[12];
    assert(aim);
    return Math.min(...racing.map((row) => Math.hypot(row.x_m - aim.x, row.y_m - aim.y)));
  });
  assertNear(misses.reduce((a, b) => a + b) / misses.length, 0, 1);
}

test("the cars go where telemetry says, and where they meant to", () =>
  assertFollowsTelemetry("field", 0));

test("an escape's path leaves out what has been driven", async () => {
  unstuck("sim --scene maze --replay maze.html --telemetry maze.csv");
  const reel = await reelOf("maze.html");
  await reel.loadIntents(0);
  const rows = telemetry("maze.csv");
  const escaping = rows.filter((row) => row.recovering && row.forward_m_s > 5);
  assert(escaping.length > 100);
  for (const { time_s } of escaping) {
    const car = reel.cars(time_s)[0];
    const path = reel.intent(car, time_s)?.path ?? [];
    // The maze runs along x. The plan is the rear axle's, which lies within a length of the middle.
    assert(Math.min(...path.map((point) => point.x)) > car.x - car.size[0], `at ${time_s} s`);
  }
});

test("play moves the cars, and pause holds them", needsBrowser, () =>
  open("field.html", async (page) => {
    const grid = await look(page);
    await page.selectOption("#speed", "8");
    await page.click("#play");
    await page.waitForFunction(() => Number(document.querySelector("input")?.value) > 4);
    await page.click("#play");
    const moved = await look(page);
    assert.notEqual(moved.view, grid.view);
    assert.notEqual(moved.car.Where, grid.car.Where);
    assert.match(moved.car["Limited by"], /^[a-z]+$/);
    assert.deepEqual(await look(page), moved);
  }),
);

test("the keys seek, zoom, follow and set the speed", needsBrowser, () =>
  open("field.html", async (page) => {
    let last = await look(page);
    for (const key of ["ArrowRight", "ArrowRight", ".", "+", "-", "ArrowDown", "0"]) {
      await page.keyboard.press(key);
      const now = await look(page);
      assert.notEqual(now.view, last.view, key);
      last = now;
    }
    assert.deepEqual([last.time, last.driver], [4.1, "unstuck 2"]);
    await page.keyboard.press("f");
    assert.equal(await page.inputValue("#speed"), "2");
    await page.keyboard.press(" ");
    assert.equal(await page.textContent("#play"), "Pause");
  }),
);

test("the time bar seeks, and a segment's name stays text", needsBrowser, () =>
  open("field.html", async (page) => {
    await look(page);
    await page.click("#time");
    assertNear(
      (await look(page)).time / Number(await page.getAttribute("#time", "max")),
      0.5,
      0.01,
    );
    const onTheLine = telemetry("field.csv").find((row) => row.lap === 2 && row.distance_m > 5);
    await page.fill("#time", `${onTheLine?.time_s}`);
    assert((await look(page)).car.Where.endsWith(`“${INTRUDER}”`));
  }),
);

test("a mark seeks to its event, and says who hit whom", needsBrowser, () => {
  unstuck("sim --scene unseen-obstacle --replay scene.html --telemetry scene.csv");
  return open("scene.html", async (page) => {
    await look(page);
    await page.locator(".mark.recovery").first().click();
    const began = telemetry("scene.csv").find((row) => row.time_s >= 0 && row.recovering);
    assertNear((await look(page)).time, began?.time_s ?? -1, 0.03);
    await page.locator(".mark.contact").first().click();
    assert.match(
      (await page.textContent("#events .chosen")) ?? "",
      /unstuck 1 hit the (left|right) side of unseen 2/,
    );
    await page.getByLabel("Contacts").uncheck();
    assert.doesNotMatch((await page.textContent("#events")) ?? "", / hit /);
  });
});

test("a race in TORCS shows the game's own robots", {
  skip: needsBrowser.skip || (!findProgram("torcs") && "needs TORCS"),
}, async () => {
  const race = "race --game torcs --track g-track-1 --against tita,bt --laps 2 --json";
  const [{ field }] = JSON.parse(unstuck(`${race} --replay torcs.html --telemetry torcs.csv`));
  await assertFollowsTelemetry("torcs", 2);
  await open("torcs.html", async (page) => {
    await look(page);
    assert.match((await page.textContent("#events")) ?? "", /unstuck 1 passed bt/);
    await page.locator("#time").press("End");
    await drawn(page);
    const order = await page.locator("#order button").allTextContents();
    const names = order.map((line) => line.replace(/^\d+\. |finished$|\d+ m behind$/g, ""));
    assert.deepEqual(
      names,
      field.map((/** @type {{ driver: string }} */ car) => car.driver),
    );
  });
});
