// Measures how soon a replay opens, and how smoothly it plays: `node bench.js FILE.html`.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const OPENINGS = 5;
const PLAYING_MS = 5000;

const file = process.argv[2];
const browser = await launch();
if (!file || !browser) throw new Error("it needs a browser, and a replay's file");
console.log(`${(statSync(file).size / 1e6).toFixed(1)} MB`);

const page = await browser.newPage();
await page.setViewport({ width: 1280, height: 800 });
const openings = [];
for (let count = 0; count < OPENINGS; count++) {
  await page.goto(pathToFileURL(file).href);
  const shown = await page.waitForFunction(
    () => document.querySelector("#car tr") && performance.now(),
  );
  openings.push(Number(await shown.jsonValue()) / 1000);
}
console.log(`opens in ${openings.map((seconds) => seconds.toFixed(2)).join(", ")} s`);

await page.click("#play");
for (const view of ["following a car", "the whole track"]) {
  const frames = await page.evaluate(async (span) => {
    let count = 0;
    for (const end = performance.now() + span; performance.now() < end; count++) {
      await new Promise(requestAnimationFrame);
    }
    return count;
  }, PLAYING_MS);
  console.log(`${view}: ${((1000 * frames) / PLAYING_MS).toFixed(0)} frames a second`);
  await page.click("#whole");
}
await browser.close();
