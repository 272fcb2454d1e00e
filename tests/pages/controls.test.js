// The replay's controls and lists, on a made-up race that has every case in it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import {
  boxes,
  drawn,
  isInSight,
  middle,
  PHONE,
  slide,
  spread,
  tap,
  text,
  texts,
  value,
} from "./hands.js";
import { look, lookAt, shareOf } from "./viewer.js";
import { assertNear, dataOf, needsBrowser, open, read, unstuck, write } from "./workshop.js";

/** @typedef {import("puppeteer-core").Page} Page */

const ROAD = 0xb4b7bb;
const [CARS, LAPS, SECONDS] = [30, 3, 600];
const [LAPPED, RETIRED, RETIRED_AT_S] = [CARS - 2, CARS - 1, 100];

/** As `footage/reel.rs` does. */
function pack(/** @type {number[][]} */ rows) {
  const bytes = [];
  for (const column of rows[0].keys()) {
    let last = 0;
    for (const value of rows.map((row) => Math.round(row[column]))) {
      let rest = ((value - last) << 1) ^ ((value - last) >> 31);
      for (last = value; rest >= 0x80; rest >>= 7) bytes.push(rest | 0x80);
      bytes.push(rest);
    }
  }
  return deflateSync(Uint8Array.from(bytes)).toString("base64");
}

/** The winner takes 500 s. The lapped car is flagged after two laps, and the last one retires. */
function stageRace() {
  unstuck("sim --track g-track-1 --laps 1 --replay real.html");
  const { track, reel } = dataOf("real.html");
  const times = Array.from({ length: 10 * SECONDS + 1 }, (_, frame) => frame / 10);
  const cars = Array.from({ length: CARS }, (_, id) => {
    const line = (id === LAPPED ? LAPS - 1 : LAPS) * track.length;
    const speed = line / (500 + id);
    const motion = times.map((time) => {
      const hasRetired = id === RETIRED && time >= RETIRED_AT_S;
      const raced = speed * (hasRetired ? RETIRED_AT_S : time) - id;
      return [100 * raced, 0, 0, 0, 3.6 * speed, hasRetired ? 3 : raced >= line ? 2 : 0];
    });
    return { size: [4.5, 2], motion: pack(motion), intent: null, escapes: "" };
  });
  const blow = { raced: 0, speed: 10, damage: [1, 1], words: ["rear"] };
  const marks = [
    ...[20, 20.5, 21].map((time, id) => ({ kind: "contact", time, cars: [id + 1, id] })),
    // It falls between two frames.
    { kind: "retirement", time: RETIRED_AT_S - 0.04, cars: [RETIRED] },
  ].map((mark) => ({ ...blow, ...mark, until: mark.time }));
  const staged = {
    track,
    drivers: cars.map((_, id) => `car ${id + 1}`),
    reel: { ...reel, times: pack(times.map((time) => [1000 * time])), cars, marks },
  };
  const page = read("real.html").replace(/(?<=id="data">).*(?=<\/script>)/, JSON.stringify(staged));
  write("staged.html", page);

  // The lapped car hits the winner on its own second lap, and the winner's third.
  const lapping = { kind: "contact", time: 400, cars: [LAPPED, 0] };
  const crowd = Array.from({ length: 600 }, (_, index) => ({
    kind: index % 2 ? "pass" : "contact",
    time: index / 2,
    cars: [1 + (index % 5), 6 + (index % 7)],
  }));
  const many = [...crowd, lapping].map((mark) => ({ ...blow, ...mark, until: mark.time }));
  const busy = JSON.stringify({ ...staged, reel: { ...staged.reel, marks: many } });
  write("busy.html", page.replace(/(?<=id="data">).*(?=<\/script>)/, busy));
}
stageRace();

/** @type {(name: string, visit: (page: Page) => Promise<void>, screen?: typeof PHONE) => void} */
function onStage(name, visit, screen) {
  const whenReady = (/** @type {Page} */ page) => look(page).then(() => visit(page));
  test(name, needsBrowser, () => open("staged.html", whenReady, screen));
}

onStage("the keys seek, zoom, follow and set the speed", async (page) => {
  let last = await look(page);
  const keys = /** @type {const} */ (["ArrowRight", "ArrowRight", ".", "=", "-", "ArrowDown", "0"]);
  for (const key of keys) {
    await page.keyboard.press(key);
    const now = await look(page);
    assert.notEqual(now.view, last.view, key);
    last = now;
  }
  assert.deepEqual([last.time, last.driver], [4.1, "car 2"]);
  await page.keyboard.press("f");
  assert.equal(await value(page, "#speed"), "2");
  await page.keyboard.press(" ");
  assert.equal(await text(page, "#play"), "Pause");
});

onStage("the keys work the race after a click, and a control after Tab", async (page) => {
  const isTicked = async () => (await page.$("#only-followed:checked")) !== null;
  await page.click("#only-followed");
  await page.keyboard.press(" ");
  assert.deepEqual([await text(page, "#play"), await isTicked()], ["Pause", true]);
  await page.click("#play");

  // As a choice from its menu leaves it.
  await page.focus("#speed");
  const { time } = await look(page);
  await page.keyboard.press("ArrowRight");
  assertNear((await look(page)).time, time + 2, 0.001);
  assert.equal(await value(page, "#speed"), "1");

  await page.focus("#lap");
  await page.keyboard.press("Tab");
  await page.keyboard.press(" ");
  assert.deepEqual([await text(page, "#play"), await isTicked()], ["Play", false]);
});

onStage("zooming in from the whole track comes to the followed car", async (page) => {
  await page.click("#whole");
  for (let count = 0; count < 5; count++) await page.click("#zoom-in");
  await look(page);
  assert((await shareOf(page, ROAD)) > 0.05);
});

onStage("a drag follows no car, until one is chosen again", async (page) => {
  const [followed, { x, y }] = [await look(page), await middle(page, "#view")];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 50, { steps: 3 });
  await page.mouse.up();
  assert.notEqual((await look(page)).view, followed.view);
  assert.equal(await value(page, "#follow"), "no car");
  await page.select("#follow", "car 1");
  assert.deepEqual(await look(page), followed);
});

onStage("marks that lie close together share a tick, which goes to each", async (page) => {
  assert.deepEqual(await texts(page, ".mark.contact"), ["3"]);
  for (const time of [20, 20.5, 21, 20]) {
    await page.click(".mark.contact");
    assert.equal((await look(page)).time, time);
  }
});

onStage("after Tab and Enter on a mark, Space plays from there", async (page) => {
  await page.focus("#only-followed");
  await page.keyboard.press("Tab");
  // A list that scrolls may take a turn of its own.
  if (!(await page.$("#events button:focus"))) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowLeft");
  assert.equal((await look(page)).time, 18);
  await page.keyboard.press(" ");
  await look(page);
  assert.equal(await text(page, "#play"), "Pause");
});

test("with one car's marks shown, each is filed under that car's lap", needsBrowser, () =>
  open("busy.html", async (page) => {
    await look(page);
    assert.match(await text(page, "#events button:last-child"), /^Lap 2, .*car 29 hit/);
    await page.click("#only-followed");
    await page.select("#lap", "3");
    assert.match(await text(page, "#events"), /^Lap 3, .*car 29 hit the rear of car 1,/);
    await page.select("#lap", "2");
    assert.equal(await text(page, "#events"), "");
  }),
);

test("the chosen mark stays in sight as the list changes", needsBrowser, () =>
  open("busy.html", async (page) => {
    const changes = {
      "a step": () => page.keyboard.press("n"),
      "fewer kinds": () => page.click("#lanes label:first-child input"),
      "one car": () => page.click("#only-followed"),
      "all cars": () => page.click("#only-followed"),
      "a phone": () => page.setViewport({ width: 390, height: 664 }),
    };
    await lookAt(page, 280.2);
    for (const [name, change] of Object.entries(changes)) {
      await change();
      for (let wait = 0; wait < 3; wait++) await drawn(page);
      assert(await isInSight(page, "#events .chosen"), name);
    }
  }),
);

onStage(
  "on a small phone, held either way, every list has room",
  async (page) => {
    for (const [width, height] of [
      [568, 320],
      [320, 454],
    ]) {
      await page.setViewport({ ...PHONE, width, height });
      await drawn(page);
      for (const list of await boxes(page, "#events, #order, #lanes, #figures, #view")) {
        assert(list.height >= 88 && list.right <= width, `${JSON.stringify(list)} at ${width} px`);
      }
      const [view] = await boxes(page, "#view");
      const ends = await boxes(page, "#steps button, select:not(#lap)");
      assert(ends.every((it) => it.right <= view.right + 1));
      assert((await boxes(page, "#tabs label")).every((it) => it.right <= width));
    }
  },
  PHONE,
);

onStage("a retirement's mark shows the car retired, and the order scrolls to it", async (page) => {
  await page.click(".mark.retirement");
  const { time, driver, car } = await look(page);
  assert.deepEqual([time, driver, car.Speed], [RETIRED_AT_S, "car 30", "retired"]);
  assert(await isInSight(page, "#order .chosen"));
});

onStage("the order counts whole laps, and no lap after the flag", async (page) => {
  await lookAt(page, 499);
  const racing = await texts(page, "#order span");
  assert.deepEqual([racing[0], ...racing.slice(-2)], ["lap 3", "1 lap behind", "retired"]);
  assert.match(racing[1], /^1\d m behind$/);
  assert.equal((await lookAt(page, SECONDS)).car.Where, "finished after lap 3");
  assert.deepEqual((await texts(page, "#order span")).slice(-3), [
    "finished",
    "finished, 1 lap behind",
    "retired",
  ]);
});

onStage(
  "a finger steps, finely too, and has room",
  async (page) => {
    for (const { width, height } of await boxes(
      page,
      "#zoom button, #steps button, select, #bar",
    )) {
      assert(Math.min(width, height) >= 44, `${width} by ${height} px`);
    }
    const steps = { n: 20, arrowright: 22, ".": 22.1, ",": 22, p: 21, arrowleft: 19 };
    for (const [key, time] of Object.entries(steps)) {
      await tap(page, `[data-key="${key}"]`);
      assertNear((await look(page)).time, time, 0.001);
    }
    await slide(page, "#bar", 20, 0);
    assertNear((await look(page)).time, 20, 0.5);
    await tap(page, "#bar");
    assertNear((await look(page)).time, SECONDS / 2, 5);
  },
  PHONE,
);

onStage(
  "a pinch zooms, and each list shares the screen with the picture",
  async (page) => {
    await lookAt(page, 5);
    const before = await shareOf(page, ROAD);
    await spread(page, "#view");
    assert((await shareOf(page, ROAD)) > 2 * before);
    // Each step is by 1.5.
    await tap(page, "#zoom-out");
    await tap(page, "#zoom-out");
    assertNear((await shareOf(page, ROAD)) / before, 1, 0.01);
    assert.equal(await value(page, "#follow"), "car 1");
    const lists = { lanes: ".mark", order: "#order button", car: "#car", marks: "#events button" };
    for (const [tab, list] of Object.entries(lists)) {
      await tap(page, `#tabs label:has([value="${tab}"])`);
      assert((await isInSight(page, list)) && (await isInSight(page, "#view")), tab);
    }
  },
  PHONE,
);
