// Where one lap gains on another: by the coach's corners, or else from each braking point to the next.
import { Badges } from "../page/badges.js";
import { byId, html, spaced, svg, tableRow } from "../page/dom.js";
import { badgeAt, cornerBadges, leadOf, metresAt, nameAt, pixelsOf, withinLap } from "./laps.js";

/**
 * @typedef {import("./laps.js").Lap} Lap
 * @typedef {import("./laps.js").Course} Course
 * @typedef {object} Swing
 * @property {number} number
 * @property {number[]} steps those of its stretch that both laps reached
 * @property {number[]} core those in which to look for the least speed
 * @property {number} middle
 * @property {number} seconds positive where the first lap gains
 */

const LEAST_SWING_S = 0.005;
const MOST_SWINGS = 15;
/** What limits the car over so many steps before its least speed counts as the cause of that. */
const APPROACH_STEPS = 15;

/** @param {number[]} values */
function commonest(values) {
  const count = (/** @type {number} */ value) => values.filter((it) => it === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a))[0];
}

/** @type {(from: number, to: number) => number[]} */
const stepsThrough = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/**
 * The largest first. A corner keeps its number, and any other stretch is numbered by its rank.
 * @param {Course} course
 * @param {Lap[]} pair
 * @returns {Swing[]}
 */
function swingsOf(course, pair) {
  const lead = leadOf(pair);
  const last = lead.length - 1;
  /** @type {(from: number, to: number) => number[]} */
  const reached = (from, to) =>
    stepsThrough(from, to)
      .map((step) => (step === course.steps ? step : withinLap(course, step)))
      .filter((step) => step <= last);
  /** @type {(from: number, to: number) => number} */
  const gain = (from, to) => {
    const steps = stepsThrough(from, to - 1).map((step) => withinLap(course, step));
    const gains = steps.filter((step) => step < last).map((step) => lead[step + 1] - lead[step]);
    return Math.round(1000 * gains.reduce((sum, seconds) => sum + seconds, 0)) / 1000;
  };
  const ends = pair[0].sectors.filter((step) => step < last).concat(last);
  const sectors = ends.map((to, index) => {
    const from = ends[index - 1] ?? 0;
    return { number: 0, from, to, entry: from, middle: (from + to) >> 1, exit: to };
  });
  const swings = (course.corners.length > 0 ? course.corners : sectors).map((it) => ({
    number: it.number,
    middle: it.middle,
    steps: reached(it.from, it.to),
    core: reached(it.entry, it.exit),
    seconds: gain(it.from, it.to),
  }));
  swings.sort((a, b) => Math.abs(b.seconds) - Math.abs(a.seconds));
  return swings.map((swing, rank) => ({ ...swing, number: swing.number || rank + 1 }));
}

/**
 * @param {Lap[]} pair
 * @param {Swing[]} swings
 */
function gainOver(pair, swings) {
  const seconds = swings.reduce((sum, swing) => sum + swing.seconds, 0);
  const { label, colour } = pair[seconds > 0 ? 0 : 1];
  const gainer = html("b", { style: `color: ${colour}` }, label);
  return html("span", {}, gainer, ` gains ${Math.abs(seconds).toFixed(3)} s`);
}

/**
 * A lap's least speed in a stretch, with its cause, and the step at which it has it.
 * @param {Course} course
 * @param {Lap} lap
 * @param {Swing} swing
 */
function slowestOf({ limits }, { speed, limit }, { core }) {
  const step = core.reduce((slowest, it) => (speed[it] < speed[slowest] ? it : slowest));
  const approach = core.slice(0, core.indexOf(step) + 1).slice(-APPROACH_STEPS - 1);
  const cause = limits[commonest(approach.map((it) => limit[it]))];
  return { step, text: `${speed[step].toFixed(0)} km/h${cause ? ` (${spaced(cause)})` : ""}` };
}

export class SwingView {
  /**
   * @param {Course} course
   * @param {(step: number, number: number) => void} onChoose is told of a stretch's middle
   */
  constructor(course, onChoose) {
    this.course = course;
    this.onChoose = onChoose;
    this.hasCorners = course.corners.length > 0;
    /** @type {Swing[]} */
    this.listed = [];
    this.lines = svg("g", { fill: "none", "stroke-width": 5 });
    byId("swing-map").firstElementChild?.append(this.lines);
    this.badges = new Badges(byId("swing-map"), (number) => this.choose(number));
  }

  /** @param {number} number */
  choose(number) {
    const swing = this.listed.find((it) => it.number === number);
    if (swing) this.onChoose(swing.middle, number);
  }

  /** @param {Lap[]} laps */
  show(laps) {
    const { course, hasCorners } = this;
    byId("comparison").hidden = laps.length < 2;
    if (laps.length < 2) return;
    const all = swingsOf(course, laps);
    this.listed = hasCorners
      ? all.filter((it) => it.core.length > 0)
      : all.filter((it) => Math.abs(it.seconds) >= LEAST_SWING_S).slice(0, MOST_SWINGS);
    const rest = all.filter((it) => !this.listed.includes(it));

    const lines = this.listed.map(({ steps, seconds }) => {
      const points = steps.flatMap((step) => pixelsOf(course, laps[0].offset, step, step));
      return svg("polyline", {
        points: points.join(" "),
        stroke: laps[seconds > 0 ? 0 : 1].colour,
      });
    });
    this.lines.replaceChildren(...lines);
    this.badges.show(
      hasCorners
        ? cornerBadges(course)
        : this.listed.flatMap(({ number, middle }) => badgeAt(course, number, middle, 0)),
    );

    const rows = this.listed.map((swing) => this.rowOf(laps, swing));
    if (rest.length > 0) {
      rows.push(tableRow("td", ["", `the other ${rest.length}`, gainOver(laps, rest), "", "", ""]));
    }
    const speeds = laps.map((lap) => `${lap.label}'s least speed`);
    const headings = [hasCorners ? "Corner" : "", "Where", "Time", ...speeds, "Segment"];
    byId("swings").replaceChildren(tableRow("th", headings), ...rows);
    const reach = metresAt(course, leadOf(laps).length - 1).toFixed(0);
    byId("lead").replaceChildren(`Over all ${reach} m, `, gainOver(laps, all), ".");
  }

  /**
   * @param {Lap[]} laps
   * @param {Swing} swing
   */
  rowOf(laps, swing) {
    const { course } = this;
    const { number, steps, core } = swing;
    const ends = [steps[0] ?? core[0], steps.at(-1) ?? core[0]];
    const slowest = laps.map((lap) => slowestOf(course, lap, swing));
    const row = tableRow("td", [
      `${number}`,
      `${ends.map((step) => metresAt(course, step).toFixed(0)).join(" to ")} m`,
      gainOver(laps, [swing]),
      ...slowest.map((it) => it.text),
      nameAt(course, slowest[0].step),
    ]);
    row.tabIndex = 0;
    row.addEventListener("click", () => this.choose(number));
    row.addEventListener("keydown", ({ key }) => key === "Enter" && this.choose(number));
    return row;
  }
}
