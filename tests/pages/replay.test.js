// Replays of real races, offline and in the games.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findProgram } from "./browser.js";
import { attribute, cells, PHONE, scrollTo, tap, text, texts, value } from "./hands.js";
import { assertFollowsTelemetry, look, lookAt, reelOf, shareOf } from "./viewer.js";
import {
  assertNear,
  bringDryTank,
  bringTrack,
  dataOf,
  INTRUDER,
  needsBrowser,
  open,
  telemetry,
  textRows,
  unstuck,
} from "./workshop.js";

const [PIT_LANE, PIT_BOX] = [0xc6d4ea, "#5b7bb0"];

bringTrack("hilly.xml");
unstuck("sim --track hilly.xml --cars 3 --laps 2 --replay field.html --telemetry field.csv");
unstuck("sim --scene nose-in-wall --replay nose.html --telemetry nose.csv");

test("the cars go where telemetry says, and where they meant to", () =>
  assertFollowsTelemetry("field", 0));

test("an escape's path leaves out what has been driven", async () => {
  unstuck("sim --scene maze --replay maze.html --telemetry maze.csv");
  const reel = await reelOf("maze.html");
  await reel.loadIntents(0);
  const paths = telemetry("maze.csv").flatMap(({ time_s, recovering, forward_m_s }) => {
    const car = reel.cars(time_s)[0];
    const path = reel.intent(car, time_s)?.legs.flatMap((leg) => leg.points) ?? [];
    return recovering && forward_m_s > 5 && path.length > 0 ? { time_s, car, path } : [];
  });
  assert(paths.length > 100);
  for (const { time_s, car, path } of paths) {
    // The maze runs along x. The plan begins beside the car, within its length.
    assert(Math.min(...path.map((point) => point.x)) > car.x - car.size[0], `at ${time_s} s`);
  }
});

test("an escape's path shows every leg that the car then drives", async () => {
  unstuck("sim --scene boxed-in --replay boxed.html --telemetry boxed.csv");
  const reel = await reelOf("boxed.html");
  await reel.loadIntents(0);
  const plans = [...reel.times].map((ms) => {
    const time = ms / 1000;
    return { time, legs: reel.intent(reel.cars(time)[0], time)?.legs ?? [] };
  });
  const longest = plans.reduce((a, b) => (b.legs.length > a.legs.length ? b : a));
  const moving = telemetry("boxed.csv").filter(
    (row) => row.time_s > longest.time && Math.abs(row.forward_m_s) > 0.2,
  );
  const turns = moving.filter((row, at) => row.forward_m_s * moving[at + 1]?.forward_m_s < 0);
  assert(longest.legs.length >= 3 && turns.length >= 2);
  // It may plan anew on the way, but it drives the first leg as it is shown.
  const [{ isReverse, points }] = longest.legs;
  assert.equal(isReverse, moving[0].forward_m_s < 0);
  const end = points[points.length - 1];
  assertNear(Math.hypot(end.x - turns[0].x_m, end.y - turns[0].y_m), 0, 0.5);
});

test("off the racing line, the path leaves from the car's nose and is then driven", async () => {
  const [reel, rows] = [await reelOf("nose.html"), telemetry("nose.csv")];
  await reel.loadIntents(0);
  // The first half of each path is compared, so the scene has to go on for that long.
  const lastTime = reel.seconds - 1.5;
  const offLine = rows.filter(
    (row) =>
      row.time_s > 0 && row.time_s < lastTime && Math.abs(row.offset_m - row.target_offset_m) > 2,
  );
  const misses = offLine.flatMap(({ time_s }) => {
    const car = reel.cars(time_s)[0];
    const intent = reel.intent(car, time_s);
    if (intent?.mode !== "race") return [];
    const [, first, ...points] = intent.legs[0].points;
    assert(Math.cos(Math.atan2(first.y - car.y, first.x - car.x) - car.heading) > 0.8, `${time_s}`);
    const later = rows.filter((row) => row.time_s >= time_s);
    const miss = (/** @type {{ x: number, y: number }} */ { x, y }) =>
      Math.min(...later.map((row) => Math.hypot(row.x_m - x, row.y_m - y)));
    return Math.max(...points.slice(0, 17).map(miss));
  });
  assert(misses.length > 10);
  // That is half a car's width.
  assertNear(misses.reduce((a, b) => a + b) / misses.length, 0, 1);
});

test("the caption stays within a phone's picture", needsBrowser, () =>
  open(
    "nose.html",
    async (page) => {
      await look(page);
      const spy = await page.evaluateHandle(() => {
        /** @type {number[][]} */
        const spans = [];
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (words, x, y, most = Infinity) {
          const right = x + Math.min(this.measureText(words).width, most);
          if (words.includes("limited by")) spans.push([x, this.canvas.clientWidth - right]);
          fillText.call(this, words, x, y, most);
        };
        return spans;
      });
      await tap(page, "#whole");
      for (const time of [0.5, 1.5, 3]) await lookAt(page, time);
      const margins = (await spy.jsonValue()).flat();
      assert(margins.length >= 6 && Math.min(...margins) >= 0, `${margins}`);
    },
    { ...PHONE, width: 320 },
  ),
);

test("a recovery without a plan shows no path", async () => {
  unstuck("sim --scene maze-by-wall --replay wall.html --telemetry wall.csv");
  const reel = await reelOf("wall.html");
  await reel.loadIntents(0);
  const intents = [...reel.times].map((ms) => reel.intent(reel.cars(ms / 1000)[0], ms / 1000));
  const recovering = intents.filter((it) => it?.limit === "recovery");
  assert(recovering.length > 10);
  assert.deepEqual(new Set(recovering.map((it) => it?.legs.length)), new Set([0]));
});

test("play moves the cars, and pause holds them", needsBrowser, () =>
  open("field.html", async (page) => {
    const grid = await look(page);
    await page.select("#speed", "8");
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

test("the time bar seeks, and a segment's name stays text", needsBrowser, () =>
  open("field.html", async (page) => {
    await look(page);
    await page.click("#bar");
    assertNear((await look(page)).time / Number(await attribute(page, "#time", "max")), 0.5, 0.01);
    const onTheLine = telemetry("field.csv").find((row) => row.lap === 2 && row.distance_m > 5);
    assert((await lookAt(page, onTheLine?.time_s ?? 0)).car.Where.endsWith(`“${INTRUDER}”`));
  }),
);

test("a mark shows its event's own frame, and says who hit whom", needsBrowser, () => {
  unstuck("sim --scene unseen-obstacle --replay scene.html --telemetry scene.csv");
  return open("scene.html", async (page) => {
    await look(page);
    await page.click(".mark.recovery");
    const began = textRows("scene.csv").find((row) => +row.time_s >= 0 && +row.recovering);
    const { time, car } = await look(page);
    assertNear(time, Number(began?.time_s), 0.03);
    assert.equal(car.Mode, began?.mode.replaceAll("_", " "));
    await page.click(".mark.contact");
    assert.match(
      await text(page, "#events .chosen"),
      /unstuck 1 hit the (left|right) side of unseen 2/,
    );
    await page.click("#lanes input");
    assert.doesNotMatch(await text(page, "#events"), / hit /);
  });
});

const prefix = process.env.UNSTUCK_SPEED_DREAMS;
const games = {
  torcs: findProgram("torcs") && "--track g-track-1 --against tita,bt",
  "speed-dreams": prefix && `--prefix ${prefix} --track jarama --against simplix`,
};
for (const [game, event] of Object.entries(games)) {
  const skip = needsBrowser.skip || (!event && `needs ${game}`);
  test(`a race with a stop in ${game} is replayed and reported`, { skip }, async () => {
    bringDryTank(4);
    const race = `race --game ${game} ${event} --laps 5 --json`;
    const files = `--params dry.xml --replay ${game}.html --telemetry ${game}.csv`;
    const [{ field, pit_stops }] = JSON.parse(unstuck(`${race} ${files}`));
    assert.equal(pit_stops, 1);
    const { drivers, track: ground } = dataOf(`${game}.html`);
    const id = drivers.indexOf("unstuck 1");
    await assertFollowsTelemetry(game, id);

    const reel = await reelOf(`${game}.html`);
    const stop = reel.data.marks.find((it) => it.kind === "stop" && it.cars[0] === id);
    assert(stop);
    const { x, y } = reel.cars(stop.time)[id];
    /** @param {import("../../src/cli/replay/road.js").Shape} shape */
    const isItsBox = ({ colour, points: [a, , c] }) =>
      colour === PIT_BOX && Math.hypot((a[0] + c[0]) / 2 - x, (a[1] + c[1]) / 2 - y) < 6;
    assert(ground.shapes.some(isItsBox));

    /** @param {import("puppeteer-core").Page} page */
    const watch = async (page) => {
      await look(page);
      const line = await page.$$eval("#events button", (all) =>
        all.findIndex((it) => it.textContent?.includes("unstuck 1 stopped in the pits")),
      );
      await scrollTo(page, `#events button:nth-child(${line + 1})`);
      await tap(page, `#events button:nth-child(${line + 1})`);
      assertNear(Number(await value(page, "#time")), stop.time, 0.001);
      const { driver, car } = await look(page);
      assert.deepEqual([driver, car.Speed], ["unstuck 1", "in the pits"]);
      assert((await shareOf(page, PIT_LANE)) > 0.05);
      await lookAt(page, reel.seconds);
      const order = await page.$$eval("#order button", (all) =>
        all.map((it) => it.firstChild?.textContent?.replace(/^\d+\. /, "")),
      );
      assert.deepEqual(
        order,
        field.map((/** @type {{ driver: string }} */ car) => car.driver),
      );
      assert(!(await texts(page, "#events small")).some((when) => when.startsWith("Lap 6")));
    };
    await open(`${game}.html`, watch, PHONE);

    unstuck(`report ${game}.csv --out ${game}-report.html`);
    await open(`${game}-report.html`, async (page) => {
      const [first, ...others] = await cells(page, "stints");
      assert.equal(others.length, 1);
      assertNear(Number.parseFloat(first.at(-1) ?? ""), stop.until - stop.time, 0.2);
    });
  });
}
