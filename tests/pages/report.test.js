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
  value,
} from "./hands.js";
import {
  addressOf,
  assertApart,
  assertNear,
  bringDryTank,
  bringTrack,
  INTRUDER,
  needsBrowser,
  open,
  read,
  textRows,
  unstuck,
  write,
  writeRows,
} from "./workshop.js";

/** @typedef {import("puppeteer-core").Page} Page */

bringTrack("hilly.xml");
bringDryTank(2.5);
const race =
  "sim --track hilly.xml --car sc-cavallo-360 --level pro --laps 6 --params dry.xml --json";
const [result] = JSON.parse(unstuck(`${race} --telemetry a.csv`));
unstuck("report a.csv");
const ticks = textRows("a.csv");

// A slower run with many braking points, which is damaged on the grid and at each line.
const uneven = ticks.map((row) => ({
  ...row,
  time_s: 1.1 * Number(row.time_s),
  speed_m_s: Number(row.speed_m_s) + 20 * (1 + Math.sin(Number(row.distance_m) / 8)),
  damage: (Number(row.time_s) > 0.1 ? 50 : 0) + 7 * Number(row.lap),
}));
writeRows("uneven.csv", uneven);
unstuck("report uneven.csv a.csv");

/** @param {Page} page */
const drawing = async (page) => ({
  speed: await attribute(page, "#charts .line", "d"),
  target: await attribute(page, "#charts .target", "d"),
  trail: await attribute(page, "#map .trail", "points"),
  planned: await attribute(page, "#map .planned", "points"),
});

/** @param {Page} page */
const lapsShown = async (page) => (await cells(page, "readout")).map(([lap]) => lap);

/**
 * The listed gains make up the difference of the two laps' times.
 * @param {Page} page
 */
async function assertGainsAddUp(page) {
  const [laps, shown] = [await cells(page, "laps"), await lapsShown(page)];
  const gains = (await cells(page, "swings")).map(([, , gain]) => gain.split(" "));
  const lead = gains.reduce(
    (sum, [lap, , seconds]) => sum + (lap === shown[0] ? 1 : -1) * Number(seconds),
    0,
  );
  const [first, second] = shown.map((lap) =>
    Number.parseFloat(laps.find((row) => row[0] === lap)?.[2] ?? ""),
  );
  assertNear(lead, second - first, 0.02);
}

test("the tables hold every lap and stint", needsBrowser, () =>
  open("a.html", async (page) => {
    const laps = await cells(page, "laps");
    assert.equal(laps.length, 6);
    // The result times the first lap from the grid, and the report from the line.
    for (const lap of [1, 2, 3, 4, 5])
      assertNear(Number.parseFloat(laps[lap][2]), result.laps[lap].time_s, 0.03);
    assert(result.pit_stops > 0);
    assert.equal((await cells(page, "stints")).length, result.pit_stops + 1);
    assert.deepEqual(
      (await texts(page, "#race .title")).map((title) => title.split(" (")[0]),
      ["Fuel", "Tread", "Tyre heat"],
    );
  }),
);

test("choosing a lap redraws, and two laps are compared", needsBrowser, () =>
  open("a.html", async (page) => {
    await page.select("#first", "A3");
    const before = Object.values(await drawing(page));
    assert.equal((await boxes(page, "#comparison"))[0].height, 0);
    await page.click('#laps button[value="A1"]');
    Object.values(await drawing(page)).forEach((drawn, index) => {
      assert.notEqual(drawn, before[index]);
    });

    await page.select("#second", "A2");
    await assertGainsAddUp(page);
    await scrollTo(page, "#charts .chart");
    const [{ x, y }] = await boxes(page, "#charts .chart");
    await page.mouse.move(x + 50, y + 60);
    assert((await text(page, "#place")).endsWith(`“${INTRUDER}”`));
    assert.deepEqual(await lapsShown(page), ["A1", "A2"]);
    assert.match((await cells(page, "readout"))[0][5], /^[a-z]+$/);
  }),
);

test("gains that are not listed are summed, and no number covers another", needsBrowser, () =>
  open("uneven.html", async (page) => {
    const swings = await cells(page, "swings");
    assert.equal(swings.length, 16);
    assert.match(swings[15][1], /^the other \d+$/);
    await assertGainsAddUp(page);
    const discs = await boxes(page, "#swing-map circle");
    assert.equal(discs.length, 15);
    assertApart(discs);
  }),
);

test("the coach, the maps, the charts and the gains agree on the corners", needsBrowser, () => {
  const pace = '<attnum name="pace" unit="%" val="80"/>';
  write("slow.xml", `<params name="slow"><section name="Driver">${pace}</section></params>`);
  unstuck("sim --track hilly.xml --laps 2 --params slow.xml --telemetry slow.csv");
  const advice = unstuck("report slow.csv --coach --track hilly.xml --out coach.html");
  const worst = [...advice.matchAll(/Corner (\d+), .* at (\d+) m: you lose ([\d.]+) s/g)];
  const speeds = [...advice.matchAll(/speed is (\d+) km\/h, and ours (\d+)/g)];
  return open("coach.html", async (page) => {
    await drawn(page);
    const numbers = (await texts(page, "#coach button")).map((_, index) => `${index + 1}`);
    for (const place of [
      "#map .badge",
      "#swing-map .badge",
      "#charts .chart:first-child .number",
    ]) {
      assert.deepEqual(await texts(page, place), numbers, place);
    }
    await assertGainsAddUp(page);
    const losses = (await cells(page, "swings")).filter(([, , gain]) => gain.startsWith("B"));
    assert.equal(worst.length, 3);
    worst.forEach(([, number, , seconds], rank) => {
      const [corner, , gain, ...least] = losses[rank];
      assert.equal(corner, number);
      assertNear(Number(gain.split(" ")[2]), Number(seconds), 0.0051);
      for (const lap of [0, 1])
        assertNear(Number.parseFloat(least[lap]), Number(speeds[rank][lap + 1]), 0);
    });

    const [[title, number], coached] = [worst[0], await lapsShown(page)];
    for (const corner of ["#coach button", "#swings tr[tabindex]", "#map .badge:last-child"]) {
      await page.click(corner);
      assert(await isInSight(page, "#lesson"), corner);
      assert(await isInSight(page, "#charts .chart"), corner);
      const shown = await text(page, "#map .chosen");
      assert((await text(page, "#place")).includes(`in corner ${shown},`), corner);
      assert((await text(page, "#lesson")).startsWith(`Corner ${shown},`), corner);
    }
    await page.select("#first", "A1");
    await page.click("#coach button");
    assert((await text(page, "#lesson")).startsWith(title));
    assert.deepEqual([await text(page, "#map .chosen"), await lapsShown(page)], [number, coached]);
  });
});

test("all damage is some lap's", needsBrowser, () =>
  open("uneven.html", async (page) => {
    const laps = (await cells(page, "laps")).filter(([lap]) => lap.startsWith("A"));
    const taken = laps.reduce((sum, row) => sum + Number(row[7]), 0);
    assert.equal(taken, uneven.at(-1)?.damage);
  }),
);

test("a run keeps its colour in every chart, whichever is shown first", needsBrowser, () =>
  open("uneven.html", async (page) => {
    /** @type {(selector: string, property: "color" | "stroke") => Promise<string[]>} */
    const colours = (selector, property) =>
      page.$$eval(selector, (all, key) => all.map((it) => getComputedStyle(it)[key]), property);
    const [a, b] = await colours("#summary b", "color");
    await page.select("#first", "B2");
    await page.select("#second", "A2");
    assert.deepEqual(await colours("#readout td:first-child", "color"), [b, a]);
    // The first lap is drawn last, to lie on top.
    assert.deepEqual(await colours("#charts .chart:first-child .line", "stroke"), [a, b]);
    assert.deepEqual(await colours("#race .chart:first-child .history", "stroke"), [a, b]);
    assert.deepEqual([...new Set(await colours("#swing-map g > polyline", "stroke"))], [b]);
  }),
);

test("after Back, the lists name the laps that the charts show", needsBrowser, () =>
  open("uneven.html", async (page) => {
    await page.select("#first", "B1");
    await page.select("#second", "A1");
    // This keeps the page out of the cache from which it would come back unchanged.
    await page.evaluate(() => addEventListener("unload", () => {}));
    await page.goto(addressOf("a.html"));
    await page.goBack();
    await drawn(page);
    const named = [await value(page, "#first"), await value(page, "#second")];
    assert.deepEqual(await lapsShown(page), named);
  }),
);

test("a short first run does not cut the map", needsBrowser, async () => {
  writeRows("short.csv", ticks.slice(0, 500));
  unstuck("report short.csv a.csv");
  /** @type {object[]} */
  const maps = [];
  for (const [name, lap] of Object.entries({ "a.html": "A2", "short.html": "B2" })) {
    await open(name, async (page) => {
      await page.select("#first", lap);
      maps.push([await attribute(page, "#map svg", "viewBox"), (await drawing(page)).planned]);
    });
  }
  assert.deepEqual(maps[1], maps[0]);
});

test("a scene's report opens on charts over time", needsBrowser, () => {
  unstuck("sim --scene nose-in-wall --telemetry scene.csv");
  unstuck("report scene.csv");
  return open("scene.html", async (page) => {
    assert.equal(await text(page, "#race .title"), "Speed (km/h)");
    const shown = (await boxes(page, ".chart")).filter((it) => it.height > 0);
    const lines = await boxes(page, "#race .history");
    assert.equal(lines.length, shown.length);
    assert(lines.every((line) => line.width > 0.8 * shown[0].width));
  });
});

test("on a phone, a chart is read by a tap with the map in sight", needsBrowser, () =>
  open(
    "uneven.html",
    async (page) => {
      await scrollTo(page, "#laps tr:last-child td");
      await page.$eval(".wide:has(#laps)", (it) => it.scrollIntoView({ block: "end" }));
      assert(await isInSight(page, "#laps th"));
      await tap(page, '#laps button[value="B6"]');
      assert.equal((await lapsShown(page))[0], "B6");

      const [chart, atTheLine] = ["#charts .chart:last-child", await text(page, "#place")];
      await scrollTo(page, chart);
      await slide(page, chart, 5, 50);
      assert.equal(await text(page, "#place"), atTheLine);
      await scrollTo(page, chart);
      await tap(page, chart);
      assert.notEqual(await text(page, "#place"), atTheLine);
      assert((await isInSight(page, "#map")) && (await isInSight(page, "#readout")));
    },
    PHONE,
  ),
);

test("telemetry without the reasons is shown without them", needsBrowser, () => {
  const released = read("a.csv")
    .split("\n")
    .map((line) => line.split(",").slice(0, 41).join(","));
  write("old.csv", released.join("\n"));
  unstuck("report old.csv");
  return open("old.html", async (page) => {
    assert.equal((await boxes(page, "#charts .line")).length, 4);
    assert.equal((await boxes(page, "#charts .target")).length, 0);
  });
});
