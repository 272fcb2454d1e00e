// Numbers on a map. They keep a size that can be read, however small the map is drawn.
import { clamp, svg } from "./dom.js";

/**
 * @typedef {object} Badge in the map's own units
 * @property {number} number
 * @property {number[]} tip the point that it stands for
 * @property {number[]} away the direction in which it lies from there; it lies on it if that is 0
 */

/** On the smallest map, and on a large one. */
const RADIUS_PX = { least: 9, most: 11 };
const MAP_PX_PER_RADIUS = 45;
const FONT_PER_RADIUS = 1.25;
/** Places are tried along a sunflower's spiral, which leaves no gaps. */
const GOLDEN_ANGLE = 2.4;
const MOST_TRIES = 3000;

export class Badges {
  /**
   * @param {HTMLElement} parent of the map
   * @param {(number: number) => void} onChoose
   */
  constructor(parent, onChoose) {
    this.map = /** @type {SVGSVGElement} */ (parent.firstElementChild);
    this.onChoose = onChoose;
    this.layer = svg("g", {});
    this.map.append(this.layer);
    /** @type {Badge[]} */
    this.badges = [];
    /** @type {number | undefined} */
    this.chosen = undefined;
    new ResizeObserver(() => this.show(this.badges)).observe(parent);
  }

  /**
   * A number that would cover another takes the nearest free place, and a line leads to it.
   * @param {Badge[]} badges
   */
  show(badges) {
    this.badges = badges;
    const [shown, own] = [this.map.getBoundingClientRect(), this.map.viewBox.baseVal];
    const scale = Math.min(shown.width / own.width, shown.height / own.height);
    if (!(scale > 0)) return;
    const sizePx = scale * Math.max(own.width, own.height);
    const radius = clamp(sizePx / MAP_PX_PER_RADIUS, RADIUS_PX.least, RADIUS_PX.most) / scale;
    // A map that is narrower than its element has room at both sides.
    const spare = (shown.width / scale - own.width) / 2;
    // The first shape is the ground, below which the captions lie.
    const groundHeight = this.map.querySelector("rect")?.height.baseVal.value ?? own.height;
    const inSight = (/** @type {number[]} */ [x, y]) => [
      clamp(x, radius - spare, own.width + spare - radius),
      clamp(y, radius, groundHeight - radius),
    ];
    /** @type {number[][]} */
    const taken = [];
    const isFree = (/** @type {number[]} */ [x, y]) =>
      taken.every((at) => Math.hypot(at[0] - x, at[1] - y) >= 2 * radius);
    const [leaders, discs] = /** @type {Element[][]} */ ([[], []]);
    for (const { number, tip, away } of badges) {
      const reach = (1.7 * radius) / (Math.hypot(...away) || 1);
      const wanted = tip.map((at, axis) => at + reach * away[axis]);
      let place = inSight(wanted);
      for (let turn = 1; turn < MOST_TRIES && !isFree(place); turn++) {
        const [angle, out] = [GOLDEN_ANGLE * turn, (radius * Math.sqrt(turn)) / 4];
        place = inSight([wanted[0] + out * Math.cos(angle), wanted[1] + out * Math.sin(angle)]);
      }
      taken.push(place);
      leaders.push(svg("path", { class: "leader", d: `M${tip} ${place}` }));
      discs.push(this.discOf(number, place, radius));
    }
    this.layer.replaceChildren(...leaders, ...discs);
    this.choose(this.chosen);
  }

  /**
   * @param {number} number
   * @param {number[]} place
   * @param {number} radius
   */
  discOf(number, [x, y], radius) {
    const font = FONT_PER_RADIUS * radius;
    const disc = svg(
      "g",
      { class: "badge" },
      svg("circle", { cx: x, cy: y, r: radius }),
      svg("text", { x, y: y + 0.36 * font, "font-size": font }, `${number}`),
    );
    disc.addEventListener("click", () => this.onChoose(number));
    return disc;
  }

  /** @param {number | undefined} number */
  choose(number) {
    this.chosen = number;
    for (const disc of this.layer.querySelectorAll(".badge")) {
      disc.classList.toggle("chosen", disc.textContent === `${number}`);
    }
  }
}
