// Any lap against any other: the charts, the trail on the map, and the figures under the pointer.
import { Badges } from "../page/badges.js";
import { ChartStack } from "../page/chart.js";
import { byId, clamp, indexAt, spaced, svg, tableRow } from "../page/dom.js";

/**
 * @typedef {object} Lap each list but `sectors` has a value for each step that the car reached
 * @property {string} label
 * @property {string} title
 * @property {string} colour its run's
 * @property {number[]} sectors the steps at which they end
 * @property {number[]} time
 * @property {number[]} speed
 * @property {number[]} throttle
 * @property {number[]} brake
 * @property {number[]} steer
 * @property {number[]} offset
 * @property {number[]} target_speed empty, like the next two, in older telemetry
 * @property {number[]} target_offset
 * @property {number[]} limit indices into the `limits`
 * @typedef {object} Corner its places are steps, which may lie before or beyond the lap
 * @property {number} number
 * @property {number} outside 1 if that is to the left, and else -1
 * @property {number} entry
 * @property {number} middle
 * @property {number} exit
 * @property {number} from where its stretch begins, which is where the one before ends
 * @property {number} to
 * @typedef {object} Course
 * @property {number} length
 * @property {number} steps
 * @property {(number[] | null)[]} road for each step that the map shows, its pixel and a metre to
 *   the left in pixels
 * @property {[number, string][]} names each with the distance from which it holds
 * @property {string[]} limits
 * @property {Corner[]} corners the coach's; none without it
 * @property {{ colours: string[], range: number[] }} speed_key
 */

/**
 * Through the steps from `from` to `to`, as far as the map goes.
 * @param {Course} course
 * @param {number[]} offsets
 * @param {number} from
 * @param {number} to
 */
export function pixelsOf({ road }, offsets, from, to) {
  return road.slice(from, Math.min(to + 1, offsets.length)).flatMap((middle, index) => {
    if (!middle) return [];
    const [[x, y, leftX, leftY], offset] = [middle, offsets[from + index]];
    return `${(x + offset * leftX).toFixed(1)},${(y + offset * leftY).toFixed(1)}`;
  });
}

/**
 * @param {Course} course
 * @param {number} step
 */
export function nameAt(course, step) {
  const starts = course.names.map(([distance]) => distance);
  return course.names[indexAt(starts, metresAt(course, step))]?.[1] ?? "";
}

/** @type {(course: Course, step: number) => number} */
export const withinLap = ({ steps }, step) => step - steps * Math.floor(step / steps);

/** @type {(course: Course, step: number) => number} */
export const metresAt = ({ length, steps }, step) => (length * step) / steps;

/**
 * A number for the map, beside the road or on it; none where the map does not show the road.
 * @param {Course} course
 * @param {number} number
 * @param {number} step
 * @param {number} side 1 for the left, -1 for the right, and 0 for the road itself
 * @returns {import("../page/badges.js").Badge[]}
 */
export function badgeAt(course, number, step, side) {
  const road = course.road[withinLap(course, step)];
  if (!road) return [];
  const [x, y, leftX, leftY] = road;
  return [{ number, tip: [x, y], away: [side * leftX, side * leftY] }];
}

/** @param {Course} course */
export function cornerBadges(course) {
  return course.corners.flatMap(({ number, middle, outside }) =>
    badgeAt(course, number, middle, outside),
  );
}

/**
 * How far the second lap is behind the first at each step that both reached.
 * @param {Lap[]} pair
 */
export function leadOf([first, second]) {
  return first.time.slice(0, second.time.length).map((time, step) => second.time[step] - time);
}

export class LapView {
  /**
   * @param {Course} course
   * @param {(number: number) => void} onCorner is told of a click on a corner's number
   */
  constructor(course, onCorner) {
    this.course = course;
    /** @type {Lap[]} */
    this.laps = [];
    this.trail = svg("g", { fill: "none", "stroke-linejoin": "round" });
    this.dots = svg("g", { stroke: "#fff", "stroke-width": 2 });
    byId("map").firstElementChild?.append(this.trail, this.dots);
    this.badges = new Badges(byId("map"), onCorner);
    this.badges.show(cornerBadges(course));
    const bands = course.corners.map(({ number, entry, exit }) => {
      const [from, to] = [entry, exit].map((step) => metresAt(course, withinLap(course, step)));
      return { number, from, to };
    });
    const axis = { span: course.length, unit: "m", bands };
    const onPoint = (/** @type {number} */ share) => this.read(Math.round(share * course.steps));
    this.stack = new ChartStack(byId("charts"), axis, onPoint);
  }

  /** @param {Lap[]} laps none, one or two */
  show(laps) {
    this.laps = laps;
    const step = this.course.length / this.course.steps;
    /** @type {(kind: string, key: Exclude<keyof Lap, "label" | "title" | "colour">) => import("../page/chart.js").Line[]} */
    const lines = (kind, key) =>
      laps.map((lap) => ({ kind, colour: lap.colour, values: lap[key], step })).reverse();
    const hasPlan = laps.some((lap) => lap.target_speed.length > 0);
    /** @type {import("../page/chart.js").Chart[]} */
    const charts = [
      {
        title: `Speed (km/h)${hasPlan ? "; dashed, the target" : ""}`,
        height: 190,
        lines: [...lines("target", "target_speed"), ...lines("line", "speed")],
        names: this.course.names,
      },
      { title: "Throttle (%)", height: 60, lines: lines("line", "throttle") },
      { title: "Brake (%)", height: 60, lines: lines("line", "brake") },
      { title: "Steering (% of lock, to the left)", height: 90, lines: lines("line", "steer") },
      {
        title: `Line (m to the left)${hasPlan ? "; dashed, as planned" : ""}`,
        height: 120,
        lines: [...lines("target", "target_offset"), ...lines("driven", "offset")],
      },
    ];
    if (laps.length === 2) {
      const lead = { kind: "line", colour: "#202124", values: leadOf(laps), step };
      charts.splice(1, 0, {
        title: `${laps[0].label}'s lead over ${laps[1].label} (s)`,
        height: 110,
        lines: [lead],
      });
    }
    this.stack.show(charts);
    this.trail.replaceChildren(...laps.slice(0, 1).flatMap((lap) => this.trailOf(lap)));
  }

  /** @param {Lap} lap */
  trailOf({ speed, offset, target_offset }) {
    const {
      colours,
      range: [least, top],
    } = this.course.speed_key;
    const bands = speed.map((kmH) =>
      clamp(Math.floor((colours.length * (kmH - least)) / (top - least)), 0, colours.length - 1),
    );
    const pieces = [];
    for (let from = 0, to = 1; to <= bands.length; to++) {
      if (bands[to] === bands[from]) continue;
      const points = pixelsOf(this.course, offset, from, to).join(" ");
      pieces.push(
        svg("polyline", {
          class: "trail",
          points,
          stroke: colours[bands[from]],
          "stroke-width": 3,
        }),
      );
      from = to;
    }
    const points = pixelsOf(this.course, target_offset, 0, bands.length).join(" ");
    const dashes = { stroke: "#00875a", "stroke-width": 1.2, "stroke-dasharray": "4 4" };
    return [...pieces, svg("polyline", { class: "planned", points, ...dashes })];
  }

  /** @param {number} step */
  read(step) {
    const { course } = this;
    const there = this.laps.filter((lap) => step < lap.time.length);
    const dots = there.flatMap(({ offset, colour }) =>
      pixelsOf(course, offset, step, step).map((at) =>
        svg("circle", { r: 8, fill: colour, transform: `translate(${at})` }),
      ),
    );
    this.dots.replaceChildren(...dots.reverse());
    const rows = there.map((lap) => {
      const target = lap.target_speed[step]?.toFixed(0) ?? "–";
      const pedals = `${lap.throttle[step]}, ${lap.brake[step]}`;
      const limit = spaced(course.limits[lap.limit[step]] ?? "–");
      const row = tableRow("td", [
        lap.label,
        `${lap.time[step].toFixed(2)} s`,
        lap.speed[step].toFixed(0),
        target,
        pedals,
        limit,
      ]);
      row.style.color = lap.colour;
      return row;
    });
    const heading = tableRow("th", ["Lap", "Time", "km/h", "Target", "Pedals (%)", "Limited by"]);
    byId("readout").replaceChildren(heading, ...rows);
    const name = nameAt(course, step);
    const corner = course.corners.find(
      ({ entry, exit }) => withinLap(course, step - entry) <= exit - entry,
    );
    this.badges.choose(corner?.number);
    const places = [corner ? `, in corner ${corner.number}` : "", name ? `, in “${name}”` : ""];
    byId("place").textContent = `At ${metresAt(course, step).toFixed(0)} m${places.join("")}`;
  }
}
