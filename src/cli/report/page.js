// Starts the report: the choice of laps, and the charts of the whole race.
import { ChartStack } from "../page/chart.js";
import { byId, pageData } from "../page/dom.js";
import { LapView } from "./laps.js";
import { showSwings } from "./swings.js";

/**
 * @typedef {object} History its lists lie `step` laps apart, and are empty where nothing changes
 * @property {number} step
 * @property {number} laps
 * @property {number[]} fuel
 * @property {number[][]} tread front and rear
 * @property {number[][]} heat
 * @typedef {object} Data
 * @property {import("./laps.js").Course} course
 * @property {import("./laps.js").Lap[]} laps
 * @property {string[]} chosen the labels of the laps to show first
 * @property {string[]} colours
 * @property {History[]} histories
 */

const { course, laps, chosen, colours, histories } = /** @type {Data} */ (pageData());
const view = new LapView(course);
const choices = ["first", "second"].map((id) => /** @type {HTMLSelectElement} */ (byId(id)));

function showChosen() {
  const shown = choices.flatMap(({ value }, index) =>
    laps.filter((lap) => lap.label === value).map((lap) => ({ ...lap, colour: colours[index] })),
  );
  view.show(shown);
  showSwings(course, shown);
  for (const button of byId("laps").querySelectorAll("button")) {
    button.setAttribute(
      "aria-pressed",
      `${choices[Number(button.dataset.choice)].value === button.value}`,
    );
  }
}

choices.forEach((choice, index) => {
  choice.append(...laps.map((lap) => new Option(lap.title, lap.label)));
  choice.value = chosen[index] ?? "";
  choice.style.color = colours[index];
  choice.addEventListener("change", showChosen);
});
for (const button of byId("laps").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    choices[Number(button.dataset.choice)].value = button.value;
    showChosen();
  });
}
showChosen();

/** @type {(title: string, lists: (history: History) => number[][]) => import("../page/chart.js").Chart} */
const raceChart = (title, lists) => ({
  title,
  height: 110,
  lines: histories.flatMap((history, run) =>
    lists(history).map((values, axle) => ({
      kind: axle === 0 ? "history" : "target",
      colour: colours[run],
      values,
      step: history.step,
    })),
  ),
});
const raceCharts = [
  raceChart("Fuel (l)", (history) => [history.fuel]),
  raceChart("Tread (%); dashed, the rear", (history) => history.tread),
  raceChart("Tyre heat (°C); dashed, the rear", (history) => history.heat),
];
const span = Math.max(...histories.map((history) => history.laps), 1);
new ChartStack(byId("race"), { span, unit: "laps" }).show(
  raceCharts.filter((chart) => chart.lines.some((line) => line.values.length > 0)),
);
