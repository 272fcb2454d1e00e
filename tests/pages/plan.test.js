import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNear,
  bringTrack,
  cells,
  INTRUDER,
  needsBrowser,
  open,
  unstuck,
} from "./workshop.js";

test("a click on a corner shows where it is and what limits it", needsBrowser, () => {
  bringTrack("hairpins.xml");
  const { corners } = JSON.parse(unstuck("plan --track hairpins.xml --json --out plan.html"));
  return open("plan.html", async (page) => {
    assert((await page.textContent("#place"))?.includes(INTRUDER));
    const atTheLine = await page.getAttribute("#dot", "cy");
    assert.equal((await cells(page, "corners")).length, corners.length);
    await page.locator("#corners tr").nth(3).click();
    const [, metres, segment, kmH] =
      (await page.textContent("#place"))?.match(/At (\d+) m, in “(.*)”: (\d+) km/) ?? [];
    assertNear(Number(metres), corners[2].slowest_m, 1);
    assertNear(Number(kmH), 3.6 * corners[2].least_speed_m_s, 1);
    assert(corners[2].segments.includes(segment));
    assert.notEqual(await page.getAttribute("#dot", "cy"), atTheLine);

    await page.setViewportSize({ width: 380, height: 800 });
    const limit = await page.locator("#corners td").last().boundingBox();
    assert(limit && limit.x + limit.width <= 380, "the limit is out of sight in a narrow window");
  });
});
