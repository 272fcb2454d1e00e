import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNear,
  bringTrack,
  cells,
  INTRUDER,
  needsBrowser,
  open,
  read,
  unstuck,
  write,
} from "./workshop.js";

bringTrack("hilly.xml");
// Too little fuel for the race makes two stints.
write(
  "dry.xml",
  '<params name="dry"><section name="Car"><attnum name="initial fuel" unit="l" val="2.5"/></section></params>',
);
const race =
  "sim --track hilly.xml --car sc-cavallo-360 --level pro --laps 6 --params dry.xml --json";
const [result] = JSON.parse(unstuck(`${race} --telemetry a.csv`));
unstuck("report a.csv");

/** @param {import("playwright-core").Page} page */
const drawing = async (page) => ({
  speed: await page.locator("#charts .line").first().getAttribute("d"),
  target: await page.locator("#charts .target").first().getAttribute("d"),
  trail: await page.locator("#map .trail").first().getAttribute("points"),
  planned: await page.locator("#map .planned").getAttribute("points"),
});

test("the tables hold every lap and stint", needsBrowser, () =>
  open("a.html", async (page) => {
    const laps = await cells(page, "laps");
    assert.equal(laps.length, 6);
    // The result times the first lap from the grid, and the report from the line.
    for (const lap of [1, 2, 3, 4, 5])
      assertNear(Number.parseFloat(laps[lap][2]), result.laps[lap].time_s, 0.03);
    assert(result.pit_stops > 0);
    assert.equal((await cells(page, "stints")).length, result.pit_stops + 1);
    const titles = await page.locator("#race .title").allTextContents();
    assert.deepEqual(
      titles.map((title) => title.split(" (")[0]),
      ["Fuel", "Tread", "Tyre heat"],
    );
  }),
);

test("choosing a lap redraws, and two laps are compared", needsBrowser, () =>
  open("a.html", async (page) => {
    const quickest = Object.values(await drawing(page));
    assert(await page.isHidden("#comparison"));
    await page.click('#laps button[value="A1"]:text("Show")');
    Object.values(await drawing(page)).forEach((drawn, index) => {
      assert.notEqual(drawn, quickest[index]);
    });

    await page.selectOption("#second", "A2");
    const gains = (await cells(page, "swings")).map(([, , gain]) => gain.split(" "));
    const lead = gains.reduce(
      (sum, [lap, , seconds]) => sum + (lap === "A1" ? 1 : -1) * Number(seconds),
      0,
    );
    const [first, second] = (await cells(page, "laps")).map((row) => Number.parseFloat(row[2]));
    assertNear(lead, second - first, 0.05);

    await page
      .locator("#charts .chart")
      .first()
      .hover({ position: { x: 50, y: 60 } });
    assert((await page.textContent("#place"))?.endsWith(`“${INTRUDER}”`));
    const readout = await cells(page, "readout");
    assert.deepEqual(
      readout.map(([lap]) => lap),
      ["A1", "A2"],
    );
    assert.match(readout[0][5], /^[a-z]+$/);
  }),
);

test("telemetry without the reasons is shown without them", needsBrowser, () => {
  const released = read("a.csv")
    .split("\n")
    .map((line) => line.split(",").slice(0, 41).join(","));
  write("old.csv", released.join("\n"));
  unstuck("report old.csv");
  return open("old.html", async (page) => {
    assert.equal(await page.locator("#charts .line").count(), 4);
    assert.equal(await page.locator("#charts .target").count(), 0);
  });
});
