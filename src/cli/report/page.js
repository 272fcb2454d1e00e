// Starts the report: the choice of laps, and the charts of the whole race.
import { ChartStack } from "../page/chart.js";
import { byId, pageData } from "../page/dom.js";
import { LapView, withinLap } from "./laps.js";
import { SwingView } from "./swings.js";

/**
 * @typedef {object} History its lists lie `step` apart, and are empty where nothing changes
 * @property {string} colour
 * @property {number} step
 * @property {number} span
 * @property {number[]} speed empty, like the next two, in a history by lap
 * @property {number[][]} pedals throttle and brake
 * @property {number[]} steer
 * @property {number[]} fuel
 * @property {number[][]} tread front and rear
 * @property {number[][]} heat
 * @typedef {object} Data
 * @property {import("./laps.js").Course} course
 * @property {import("./laps.js").Lap[]} laps
 * @property {string[]} chosen the labels of the laps to show first
 * @property {boolean} is_by_lap whether the histories count laps, and not seconds
 * @property {History[]} histories
 */

/** Of the second lap, when both are of one run. It is no run's colour. */
const SECOND_COLOUR = "#a0219b";

const { course, laps, chosen, is_by_lap, histories } = /** @type {Data} */ (pageData());
const view = new LapView(course, goToCorner);
const swings = new SwingView(course, goTo);
const choices = ["first", "second"].map((id) => /** @type {HTMLSelectElement} */ (byId(id)));

function showChosen() {
  const shown = choices.flatMap(({ value }) => laps.filter((lap) => lap.label === value));
  if (shown[1] && shown[1].colour === shown[0].colour) {
    shown[1] = { ...shown[1], colour: SECOND_COLOUR };
  }
  choices.forEach((choice, index) => {
    choice.style.color = shown[index]?.colour ?? "";
  });
  view.show(shown);
  swings.show(shown);
  byId("lesson").replaceChildren();
  for (const button of byId("laps").querySelectorAll("button")) {
    button.setAttribute(
      "aria-pressed",
      `${choices[Number(button.dataset.choice)].value === button.value}`,
    );
  }
}

/**
 * Brings a place into sight on the map and in the charts, with what the coach says of its corner.
 * @param {number} step
 * @param {number} number of the corner, if the page has corners
 */
function goTo(step, number) {
  const isCoached = choices.every((choice, index) => choice.value === chosen[index]);
  const lesson = isCoached ? document.querySelector(`[data-corner="${number}"]`) : null;
  byId("lesson").textContent = lesson?.parentElement?.textContent ?? "";
  view.stack.point(withinLap(course, step) / course.steps);
  byId("lesson").scrollIntoView();
}

/** @param {number} number */
function goToCorner(number) {
  goTo(course.corners[number - 1].middle, number);
}

choices.forEach((choice, index) => {
  choice.append(...laps.map((lap) => new Option(lap.title, lap.label)));
  choice.value = chosen[index] ?? "";
  choice.addEventListener("change", showChosen);
});
for (const button of byId("laps").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    choices[Number(button.dataset.choice)].value = button.value;
    showChosen();
  });
}
for (const title of document.querySelectorAll("[data-corner]")) {
  title.addEventListener("click", () => {
    // The coach speaks of these laps.
    choices.forEach((choice, index) => {
      choice.value = chosen[index];
    });
    showChosen();
    goToCorner(Number(title.getAttribute("data-corner")));
  });
}
byId("by-lap").hidden = laps.length === 0;
showChosen();

/** @type {(title: string, lists: (history: History) => number[][]) => import("../page/chart.js").Chart} */
const raceChart = (title, lists) => ({
  title,
  height: 110,
  lines: histories.flatMap((history) =>
    lists(history).map((values, index) => ({
      kind: index === 0 ? "history" : "target",
      colour: history.colour,
      values,
      step: history.step,
    })),
  ),
});
const raceCharts = [
  raceChart("Speed (km/h)", (history) => [history.speed]),
  raceChart("Throttle (%); dashed, the brake", (history) => history.pedals),
  raceChart("Steering (% of lock, to the left)", (history) => [history.steer]),
  raceChart("Fuel (l)", (history) => [history.fuel]),
  raceChart("Tread (%); dashed, the rear", (history) => history.tread),
  raceChart("Tyre heat (°C); dashed, the rear", (history) => history.heat),
];
const span = Math.max(...histories.map((history) => history.span), 1);
new ChartStack(byId("race"), { span, unit: is_by_lap ? "laps" : "s" }).show(
  raceCharts.filter((chart) => chart.lines.some((line) => line.values.length > 0)),
);
