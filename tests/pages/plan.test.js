import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attribute,
  boxes,
  cells,
  drawn,
  isInSight,
  PHONE,
  scrollTo,
  slide,
  tap,
  text,
  texts,
} from "./hands.js";
import {
  assertApart,
  assertNear,
  bringTrack,
  dataOf,
  INTRUDER,
  needsBrowser,
  open,
  unstuck,
} from "./workshop.js";

// It has more corners than a screen has room for.
const long = JSON.parse(unstuck("plan --track alpine-1 --km 300 --json --out long.html"));

test("a click on a corner shows where it is and what limits it", needsBrowser, () => {
  bringTrack("hairpins.xml");
  const { corners, slow_spots } = JSON.parse(
    unstuck("plan --track hairpins.xml --json --out plan.html"),
  );
  return open("plan.html", async (page) => {
    assert((await text(page, "#place")).includes(INTRUDER));
    const atTheLine = await attribute(page, "#dot", "cy");
    assert.equal((await cells(page, "corners")).length, corners.length + slow_spots.length);
    await page.click("#map .badge:nth-child(3 of .badge)");
    assert.equal(await text(page, "#corners .chosen td"), "3");
    const [, metres, segment, kmH] =
      (await text(page, "#place")).match(/At (\d+) m, in “(.*)”: (\d+) km/) ?? [];
    assertNear(Number(metres), corners[2].slowest_m, 1);
    assertNear(Number(kmH), 3.6 * corners[2].least_speed_m_s, 1);
    assert(corners[2].segments.includes(segment));
    assert.notEqual(await attribute(page, "#dot", "cy"), atTheLine);
  });
});

test("the corners' numbers can be read on a phone, and none covers another", needsBrowser, () =>
  open(
    "long.html",
    async (page) => {
      await drawn(page);
      const numbers = await boxes(page, "#map .badge text");
      assert.equal(numbers.length, long.corners.length);
      assert(numbers.every(({ height }) => height >= 11));
      assertApart(await boxes(page, "#map .badge circle"));
    },
    PHONE,
  ),
);

test("Tab reaches each corner, whose row and caption name one cause", needsBrowser, () =>
  open("long.html", async (page) => {
    await page.focus("#corners tr:nth-child(2)");
    for (const row of await cells(page, "corners")) {
      assert.deepEqual(await texts(page, "#corners .chosen td"), row);
      assert(await isInSight(page, "#corners .chosen"), `corner ${row[0]} is hidden`);
      assert.equal((await text(page, "#place")).split("limited by ")[1], row.at(-1)?.split(";")[0]);
      await page.keyboard.press("Tab");
    }
  }),
);

test("the headings, the map and the charts stay in sight as the corners scroll", needsBrowser, () =>
  open("long.html", async (page) => {
    await scrollTo(page, "#corners tr:last-child");
    await page.$eval(".wide:has(#corners)", (it) => it.scrollIntoView());
    for (const part of ["#corners tr:last-child", "#corners th", "#map", ".chart:last-child"]) {
      assert(await isInSight(page, part), part);
    }
  }),
);

test("what limits a corner is in sight in a window of any width", needsBrowser, () =>
  open("long.html", async (page) => {
    for (const width of [380, 720, 1120, 1280]) {
      await page.setViewport({ width, height: 800 });
      const [[table], [room]] = [await boxes(page, "#corners"), await boxes(page, ".lap .wide")];
      assert(table.right <= room.right + 1, `at ${width} px`);
    }
  }),
);

test("each segment has its tick, and each stop its lap and litres", needsBrowser, () =>
  open("long.html", async (page) => {
    const { length } = dataOf("long.html").names;
    assert((await texts(page, ".chart .name")).length < length);
    assert.equal((await boxes(page, ".chart .tick")).length, length);
    const [{ after_lap, fuel_l }] = long.fuel_stops;
    const stops = await cells(page, "stops");
    assert.equal(stops.length, long.stops);
    assert.deepEqual(stops[0], ["1", `${after_lap}`, `${fuel_l.toFixed(1)} l`]);
  }),
);

test("a finger chooses by a tap or a slide, and not by the swipe that scrolls", needsBrowser, () =>
  open(
    "long.html",
    async (page) => {
      const metres = async () => Number((await text(page, "#place")).split(" ")[1]);
      await scrollTo(page, "#corners tr:last-child");
      await tap(page, "#corners tr:last-child");
      assertNear(await metres(), long.corners.at(-1).slowest_m, 1);
      assert((await isInSight(page, "#map")) && (await isInSight(page, "#place")));

      await scrollTo(page, ".chart");
      await slide(page, ".chart", 5, -50);
      assertNear(await metres(), long.corners.at(-1).slowest_m, 1);
      await scrollTo(page, ".chart");
      await tap(page, ".chart");
      const { length } = dataOf("long.html");
      assertNear((await metres()) / length, 0.45, 0.02);
      await slide(page, ".chart", 100, 0);
      assertNear((await metres()) / length, 0.77, 0.03);
    },
    PHONE,
  ),
);
