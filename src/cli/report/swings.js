// Where one lap gains on another, from each braking point to the next.
import { byId, html, spaced, svg, tableRow } from "../page/dom.js";
import { leadOf, nameAt, pixelsOf } from "./laps.js";

/** @typedef {import("./laps.js").Lap} Lap */

const LEAST_SWING_S = 0.005;
const MOST_SWINGS = 15;
const BADGE_PX = 13;
/** What limits the car over so many steps before its least speed counts as the cause of that. */
const APPROACH_STEPS = 15;
const swingLayer = svg("g", {
  "font-family": "sans-serif",
  "font-size": 17,
  "text-anchor": "middle",
});
byId("swing-map").firstElementChild?.append(swingLayer);

/** @param {number[]} values */
function commonest(values) {
  const count = (/** @type {number} */ value) => values.filter((it) => it === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a))[0];
}

/**
 * The largest first. Its seconds are positive where the first lap gains.
 * @param {Lap[]} pair
 */
function swingsOf(pair) {
  const lead = leadOf(pair);
  const ends = pair[0].sectors.filter((step) => step < lead.length - 1).concat(lead.length - 1);
  const swings = ends.map((to, index) => {
    const from = ends[index - 1] ?? 0;
    return { from, to, seconds: lead[to] - lead[from] };
  });
  return swings.sort((a, b) => Math.abs(b.seconds) - Math.abs(a.seconds));
}

/**
 * @param {Lap[]} pair
 * @param {{ seconds: number }[]} swings
 */
function gainOver(pair, swings) {
  const seconds = swings.reduce((sum, swing) => sum + swing.seconds, 0);
  const { label, colour } = pair[seconds > 0 ? 0 : 1];
  const gainer = html("b", { style: `color: ${colour}` }, label);
  return html("span", {}, gainer, ` gains ${Math.abs(seconds).toFixed(3)} s`);
}

/**
 * A lap's least speed in a stretch, with its cause, and the step at which it has it.
 * @param {import("./laps.js").Course} course
 * @param {Lap} lap
 * @param {{ from: number, to: number }} stretch
 */
function slowestOf({ limits }, { speed, limit }, { from, to }) {
  const step = speed.indexOf(Math.min(...speed.slice(from, to + 1)), from);
  const cause = limits[commonest(limit.slice(Math.max(step - APPROACH_STEPS, from), step + 1))];
  return { step, text: `${speed[step].toFixed(0)} km/h${cause ? ` (${spaced(cause)})` : ""}` };
}

/**
 * Numbers the middle of each stretch. A number that would cover another moves aside, on a line.
 * @param {string[][]} stretches the points of each
 */
function badgesOf(stretches) {
  /** @type {number[][]} */
  const taken = [];
  const [lines, discs] = /** @type {Element[][]} */ ([[], []]);
  stretches.forEach((points, index) => {
    if (points.length === 0) return;
    const tip = points[points.length >> 1].split(",").map(Number);
    let [x, y] = tip;
    const isCovered = (/** @type {number[]} */ at) =>
      Math.hypot(at[0] - x, at[1] - y) < 2 * BADGE_PX;
    for (let turn = 1; taken.some(isCovered); turn++) {
      [x, y] = [Math.cos(turn), Math.sin(turn)].map((way, axis) => tip[axis] + turn * way);
      [x, y] = [Math.max(x, BADGE_PX), Math.max(y, BADGE_PX)];
    }
    taken.push([x, y]);
    lines.push(svg("path", { d: `M${tip} ${x},${y}`, stroke: "#202124" }));
    discs.push(
      svg("circle", { cx: x, cy: y, r: BADGE_PX, fill: "#fff", stroke: "#202124" }),
      svg("text", { x, y: y + 6 }, `${index + 1}`),
    );
  });
  return [...lines, ...discs];
}

/**
 * @param {import("./laps.js").Course} course
 * @param {Lap[]} laps
 */
export function showSwings(course, laps) {
  byId("comparison").hidden = laps.length < 2;
  if (laps.length < 2) return;
  const all = swingsOf(laps);
  const listed = all.filter((it) => Math.abs(it.seconds) >= LEAST_SWING_S).slice(0, MOST_SWINGS);
  const rest = all.slice(listed.length);
  const metres = (/** @type {number} */ step) => ((course.length * step) / course.steps).toFixed(0);

  const stretches = listed.map(({ from, to }) => pixelsOf(course, laps[0].offset, from, to));
  const lines = stretches.map((points, index) => {
    const stroke = laps[listed[index].seconds > 0 ? 0 : 1].colour;
    return svg("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-width": 5 });
  });
  swingLayer.replaceChildren(...lines, ...badgesOf(stretches));

  const rows = listed.map((swing, index) => {
    const slowest = laps.map((lap) => slowestOf(course, lap, swing));
    return [
      `${index + 1}`,
      `${metres(swing.from)} to ${metres(swing.to)} m`,
      gainOver(laps, [swing]),
      ...slowest.map((it) => it.text),
      nameAt(course, slowest[0].step),
    ];
  });
  if (rest.length > 0)
    rows.push(["", `the other ${rest.length}`, gainOver(laps, rest), "", "", ""]);
  const speeds = laps.map((lap) => `${lap.label}'s least speed`);
  const heading = tableRow("th", ["", "Where", "Time", ...speeds, "Segment"]);
  byId("swings").replaceChildren(heading, ...rows.map((cells) => tableRow("td", cells)));
  const reach = metres(Math.max(...all.map((swing) => swing.to)));
  byId("lead").replaceChildren(`Over all ${reach} m, `, gainOver(laps, all), ".");
}
