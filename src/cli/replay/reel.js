// Unpacks the footage, and tells where each car is at any time. `footage/` has the columns.
import { clamp, indexAt } from "../page/dom.js";

/**
 * @typedef {import("./road.js").Pose} Pose
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ size: number[], motion: string, intent: string | null, escapes: string }} CarData
 * @typedef {object} ReelData
 * @property {string} times
 * @property {number | null} thinned_to_s
 * @property {string[]} words
 * @property {CarData[]} cars
 * @property {import("./marks.js").Mark[]} marks
 * @property {number} marks_left_out
 * @typedef {Pose & { id: number, size: number[], raced: number, kmH: number, status: string, isOut: boolean }} Car
 *   it is out once it has finished or retired
 * @typedef {object} Intent
 * @property {string} mode
 * @property {string} limit
 * @property {number} kmH
 * @property {number} throttle
 * @property {number} brake
 * @property {Leg[]} legs its way from where the car is; none in a recovery without a plan
 * @typedef {{ isReverse: boolean, points: Point[] }} Leg
 */

const COLUMNS = { time: 1, motion: 6, intent: 20, escape: 3 };
const STATUSES = ["racing", "in the pits", "finished", "retired"];
/** A car is flagged no further than this beyond the line. */
const FLAG_M = 5;
/** The pieces into which a path is cut between two of its points. */
const PATH_PIECES = 6;
/** Poses are rounded to centimetres, so a shorter step has no direction. */
const LEAST_STEP_M = 0.02;

/**
 * @param {string} packed
 * @param {number} columns
 */
async function unpack(packed, columns) {
  const text = atob(packed);
  const zlib = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) zlib[index] = text.charCodeAt(index);
  const stream = new Blob([zlib]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const values = new Int32Array(bytes.length);
  let count = 0;
  for (let index = 0; index < bytes.length; count++) {
    let zigzag = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = bytes[index++];
      zigzag |= (byte & 0x7f) << shift;
    }
    values[count] = (zigzag >>> 1) ^ -(zigzag & 1);
  }
  const height = count / columns;
  return Array.from({ length: columns }, (_, index) => {
    const column = values.subarray(index * height, (index + 1) * height);
    for (let row = 1; row < height; row++) column[row] += column[row - 1];
    return column;
  });
}

/**
 * The Catmull-Rom spline from the first point through the others.
 * @param {Point[]} points
 */
function spline(points) {
  return points.slice(1).flatMap((to, leg) => {
    const from = points[leg];
    return Array.from({ length: PATH_PIECES }, (_, piece) => {
      const share = (piece + 1) / PATH_PIECES;
      const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => {
        const chord = to[axis] - from[axis];
        const leaving = leg > 0 ? (to[axis] - points[leg - 1][axis]) / 2 : chord;
        const arriving = points[leg + 2] ? (points[leg + 2][axis] - from[axis]) / 2 : chord;
        const bulge = (1 - share) * (leaving - chord) - share * (arriving - chord);
        return from[axis] + share * (chord + (1 - share) * bulge);
      });
      return { x, y };
    });
  });
}

/**
 * Cuts an escape plan where the car changes between forwards and reverse.
 * @param {Pose[]} poses
 */
function legsOf(poses) {
  /** @type {Leg[]} */
  const legs = [];
  poses.slice(1).forEach((to, index) => {
    const from = poses[index];
    const ahead = (to.x - from.x) * Math.cos(to.heading) + (to.y - from.y) * Math.sin(to.heading);
    if (Math.abs(ahead) < LEAST_STEP_M) return;
    const [isReverse, last] = [ahead < 0, legs.at(-1)];
    if (last?.isReverse === isReverse) last.points.push(to);
    else legs.push({ isReverse, points: [from, to] });
  });
  return legs;
}

export class Reel {
  /**
   * @param {ReelData} data
   * @param {import("./road.js").Road} road
   */
  static async open(data, road) {
    const [times] = await unpack(data.times, COLUMNS.time);
    const motions = await Promise.all(data.cars.map((car) => unpack(car.motion, COLUMNS.motion)));
    return new Reel(data, road, times, motions);
  }

  /**
   * @param {ReelData} data
   * @param {import("./road.js").Road} road
   * @param {Int32Array} times
   * @param {Int32Array[][]} motions
   */
  constructor(data, road, times, motions) {
    this.data = data;
    this.road = road;
    this.times = times;
    this.motions = motions;
    this.seconds = times[times.length - 1] / 1000;
    /** @type {Map<number, { intents: Int32Array[], escapes: Int32Array[] }>} */
    this.intents = new Map();
    /** The first frame in which each car has finished, or else -1; how far it had come; its laps. */
    this.finishes = motions.map(([raced, , , , , status]) => {
      const frame = status.indexOf(STATUSES.indexOf("finished"));
      const laps = frame > 0 ? road.lap(raced[frame - 1] / 100 - FLAG_M) : Infinity;
      return { frame, raced: raced[frame] / 100, laps };
    });
  }

  /** @param {number} id */
  async loadIntents(id) {
    const { intent, escapes } = this.data.cars[id];
    if (!intent || this.intents.has(id)) return;
    this.intents.set(id, {
      intents: await unpack(intent, COLUMNS.intent),
      escapes: await unpack(escapes, COLUMNS.escape),
    });
  }

  /** @param {number} time */
  frameAt(time) {
    // A frame's own time must not be rounded into the frame before.
    return indexAt(this.times, 1000 * time + 1e-3);
  }

  /**
   * The time of the first frame that shows what happened at a moment.
   * @param {number} moment
   */
  shownAt(moment) {
    const before = this.frameAt(moment);
    const frame = this.times[before] < Math.round(1000 * moment) ? before + 1 : before;
    return this.times[Math.min(frame, this.times.length - 1)] / 1000;
  }

  /**
   * A car that has finished stays on its last lap.
   * @param {number} id
   * @param {number} raced
   */
  lap(id, raced) {
    return Math.min(this.road.lap(raced), this.finishes[id].laps);
  }

  /**
   * The lap that a car is on in a frame.
   * @param {number} id
   * @param {number} time
   */
  lapAt(id, time) {
    return this.lap(id, this.motions[id][0][this.frameAt(time)] / 100);
  }

  /**
   * Every car, in the order of the grid.
   * @param {number} time
   * @returns {Car[]}
   */
  cars(time) {
    const frame = this.frameAt(time);
    const next = Math.min(frame + 1, this.times.length - 1);
    const span = Math.max(this.times[next] - this.times[frame], 1);
    const share = clamp((1000 * time - this.times[frame]) / span, 0, 1);
    return this.motions.map((columns, id) => {
      const [raced, ahead, left, , kmH] = columns.map(
        (it) => it[frame] + share * (it[next] - it[frame]),
      );
      const [from, to] = [frame, next].map((index) => columns[3][index] / 1000);
      const pose = this.road.pose(raced / 100, ahead / 100, left / 100);
      pose.heading += from + share * Math.atan2(Math.sin(to - from), Math.cos(to - from));
      const [{ size }, flagged] = [this.data.cars[id], this.finishes[id].frame];
      // A car that runs dry on its way in has still finished.
      const status = flagged >= 0 && frame >= flagged ? "finished" : STATUSES[columns[5][frame]];
      const isOut = status === "finished" || status === "retired";
      return { ...pose, id, size, raced: raced / 100, kmH, status, isOut };
    });
  }

  /**
   * From first to last. Those that have finished keep the order in which they did.
   * @param {Car[]} cars
   */
  ranked(cars) {
    /** @param {Car} car */
    const merit = ({ id, status, raced }) => {
      if (status !== "finished") return [raced, 0, 0];
      const finish = this.finishes[id];
      const line = (this.road.lap(finish.raced) - 1) * this.road.track.length;
      return [line, -finish.frame, finish.raced];
    };
    return [...cars].sort((a, b) => {
      const [own, other] = [merit(a), merit(b)];
      return other[0] - own[0] || other[1] - own[1] || other[2] - own[2];
    });
  }

  /**
   * What the car's driver means to do, if it is one of ours and its intents are loaded.
   * @param {Car} car
   * @param {number} time
   * @returns {Intent | undefined}
   */
  intent(car, time) {
    const [frame, loaded] = [this.frameAt(time), this.intents.get(car.id)];
    if (!loaded || car.isOut) return undefined;
    const row = loaded.intents.map((column) => column[frame]);
    const [mode, limit, kmH, throttle, brake, firstPose, poseCount, hasPath, ...steps] = row;
    const [xs, ys, headings] = loaded.escapes;
    const poses = Array.from({ length: poseCount }, (_, index) => {
      const at = firstPose + index;
      return { x: xs[at] / 100, y: ys[at] / 100, heading: headings[at] / 1000 };
    });
    const legs = hasPath ? [this.pathOf(car, frame, steps)] : legsOf(poses);
    const { words } = this.data;
    return { mode: words[mode], limit: words[limit], kmH, throttle, brake, legs };
  }

  /**
   * @param {Car} car
   * @param {number} frame
   * @param {number[]} steps in turn, the distance to the next point and that point's offset
   * @returns {Leg}
   */
  pathOf(car, frame, steps) {
    /** @type {Point[]} */
    const points = [car];
    let raced = this.motions[car.id][0][frame] / 100;
    for (let index = 0; index < steps.length; index += 2) {
      raced += steps[index] / 10;
      points.push(this.road.pose(raced, 0, steps[index + 1] / 10));
    }
    return { isReverse: false, points: [car, ...spline(points)] };
  }
}
