// Where one lap gains on another, from each braking point to the next.
import { byId, html, spaced, svg, tableRow } from "../page/dom.js";
import { leadOf, nameAt, pixelsOf } from "./laps.js";

/** @typedef {import("./laps.js").Shown} Shown */

const LEAST_SWING_S = 0.005;
const MOST_SWINGS = 15;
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
 * @param {Shown[]} pair
 */
function swingsOf(pair) {
  const lead = leadOf(pair);
  const ends = pair[0].sectors.filter((step) => step < lead.length - 1).concat(lead.length - 1);
  const swings = ends.map((to, index) => {
    const from = ends[index - 1] ?? 0;
    return { from, to, seconds: lead[to] - lead[from] };
  });
  const marked = swings.filter((swing) => Math.abs(swing.seconds) >= LEAST_SWING_S);
  return marked.sort((a, b) => Math.abs(b.seconds) - Math.abs(a.seconds)).slice(0, MOST_SWINGS);
}

/**
 * @param {import("./laps.js").Course} course
 * @param {Shown[]} laps
 */
export function showSwings(course, laps) {
  byId("comparison").hidden = laps.length < 2;
  if (laps.length < 2) return;
  const swings = swingsOf(laps);
  const metres = (/** @type {number} */ step) => ((course.length * step) / course.steps).toFixed(0);
  const [lines, badges, rows] = /** @type {Element[][]} */ ([[], [], []]);
  swings.forEach(({ from, to, seconds }, index) => {
    const { label, colour } = laps[seconds > 0 ? 0 : 1];
    const points = pixelsOf(course, laps[0].offset, from, to);
    lines.push(
      svg("polyline", {
        points: points.join(" "),
        fill: "none",
        stroke: colour,
        "stroke-width": 5,
      }),
    );
    const badge = [
      svg("circle", { r: 13, fill: "#fff", stroke: "#202124" }),
      svg("text", { y: 6 }, `${index + 1}`),
    ];
    if (points.length > 0)
      badges.push(svg("g", { transform: `translate(${points[points.length >> 1]})` }, ...badge));

    const slowest = laps.map(({ speed }) =>
      speed.indexOf(Math.min(...speed.slice(from, to + 1)), from),
    );
    const speeds = laps.map((lap, side) => {
      const limit =
        course.limits[
          commonest(
            lap.limit.slice(Math.max(slowest[side] - APPROACH_STEPS, from), slowest[side] + 1),
          )
        ];
      return `${lap.speed[slowest[side]].toFixed(0)} km/h${limit ? ` (${spaced(limit)})` : ""}`;
    });
    const gain = html(
      "span",
      {},
      html("b", { style: `color: ${colour}` }, label),
      ` gains ${Math.abs(seconds).toFixed(3)} s`,
    );
    rows.push(
      tableRow("td", [
        `${index + 1}`,
        `${metres(from)} to ${metres(to)} m`,
        gain,
        ...speeds,
        nameAt(course, slowest[0]),
      ]),
    );
  });
  swingLayer.replaceChildren(...lines, ...badges);
  const headings = [
    "",
    "Where",
    "Time",
    ...laps.map((lap) => `${lap.label}'s least speed`),
    "Segment",
  ];
  const nowhere = `Nowhere does one lap gain ${LEAST_SWING_S} s on the other.`;
  byId("swings").replaceChildren(tableRow("th", rows.length > 0 ? headings : [nowhere]), ...rows);
}
