// The track's own frame: how far a car has raced, and where that is in the world.
import { indexAt } from "../page/dom.js";

/**
 * @typedef {{ x: number, y: number, heading: number }} Pose
 * @typedef {{ colour: string, line_px: number | null, points: [number, number][] }} Shape
 * @typedef {object} TrackData
 * @property {number} length
 * @property {number[][]} arcs distance, x, y, heading and curvature where each segment starts
 * @property {[number, string][]} names each with the distance from which it holds
 * @property {Shape[]} shapes
 */

export class Road {
  /** @param {TrackData} track */
  constructor(track) {
    this.track = track;
    this.arcStarts = track.arcs.map(([distance]) => distance);
    this.nameStarts = track.names.map(([distance]) => distance);
  }

  /** @param {number} raced metres, in any lap */
  distance(raced) {
    return raced - this.track.length * Math.floor(raced / this.track.length);
  }

  /** @param {number} raced */
  lap(raced) {
    return Math.max(Math.floor(raced / this.track.length), 0) + 1;
  }

  /** @param {number} raced */
  placeName(raced) {
    const distance = this.distance(raced);
    const name = this.track.names[indexAt(this.nameStarts, distance)]?.[1];
    return `${distance.toFixed(0)} m${name ? `, “${name}”` : ""}`;
  }

  /**
   * The point beside the centre line, with the road's heading.
   * @param {number} raced
   * @param {number} ahead
   * @param {number} left
   * @returns {Pose}
   */
  pose(raced, ahead, left) {
    const distance = this.distance(raced);
    const [start, x, y, first, curvature] = this.track.arcs[indexAt(this.arcStarts, distance)];
    const halfTurn = 0.5 * (distance - start) * curvature;
    const chord = (distance - start) * (halfTurn === 0 ? 1 : Math.sin(halfTurn) / halfTurn);
    const heading = first + 2 * halfTurn;
    const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
    return {
      x: x + chord * Math.cos(first + halfTurn) + ahead * cos - left * sin,
      y: y + chord * Math.sin(first + halfTurn) + ahead * sin + left * cos,
      heading,
    };
  }
}
