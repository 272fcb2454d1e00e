// Charts the plan, and tells of the place that is pointed at or of the corner that is chosen.
import { Badges } from "../page/badges.js";
import { ChartStack } from "../page/chart.js";
import { byId, indexAt, pageData, svg, withAttributes } from "../page/dom.js";

/**
 * @typedef {object} Data
 * @property {number} length
 * @property {[number, string][]} names each with the distance from which it holds
 * @property {{ pixel: number[], km_h: number, modelled_km_h: number, offset: number, gear: number, reason: string }[]} stations
 * @property {(import("../page/chart.js").Band & import("../page/badges.js").Badge & { slowest: number })[]} corners
 * @property {number[]} slowest the station at which each row of the table is slowest
 */

const { length, names, stations, corners, slowest } = /** @type {Data} */ (pageData());
const spacing = length / stations.length;
const nameStarts = names.map(([distance]) => distance);
const dot = svg("circle", { id: "dot", r: 9, fill: "#0b57d0", stroke: "#fff", "stroke-width": 2 });
byId("map").firstElementChild?.append(dot);
const cornerRows = [...byId("corners").querySelectorAll("tr")].slice(1);

const badges = new Badges(byId("map"), (number) => {
  cornerRows[slowest.indexOf(corners[number - 1].slowest)].focus();
});
badges.show(corners);

const axis = { span: length, unit: "m", bands: corners };
const stack = new ChartStack(byId("charts"), axis, (share) => {
  const index = Math.round(share * stations.length) % stations.length;
  const { pixel, km_h, gear, reason } = stations[index];
  const name = names[indexAt(nameStarts, index * spacing)]?.[1];
  const where = `At ${(index * spacing).toFixed(0)} m${name ? `, in “${name}”` : ""}`;
  byId("place").textContent =
    `${where}: ${km_h.toFixed(0)} km/h in gear ${gear}, limited by ${reason}`;
  withAttributes(dot, { cx: pixel[0], cy: pixel[1] });
  badges.choose(corners.find((corner) => corner.slowest === index)?.number);
  cornerRows.forEach((row, corner) => {
    row.classList.toggle("chosen", slowest[corner] === index);
  });
});
/** @type {(kind: string, key: "km_h" | "modelled_km_h" | "offset") => import("../page/chart.js").Line} */
const line = (kind, key) => ({
  kind,
  colour: "#0b57d0",
  values: stations.map((it) => it[key]),
  step: spacing,
});
stack.show([
  {
    title: "Speed (km/h); dashed, with no margin",
    height: 160,
    lines: [line("target", "modelled_km_h"), line("line", "km_h")],
    names,
  },
  { title: "Line (m to the left)", height: 70, lines: [line("line", "offset")] },
]);

cornerRows.forEach((row, corner) => {
  row.tabIndex = 0;
  for (const type of ["click", "focus"]) {
    row.addEventListener(type, () => stack.point(slowest[corner] / stations.length));
  }
});
