// The moments worth a look: as lanes under the time bar, and as a list in words.
import { byId, html, reveal, spaced } from "../page/dom.js";

/**
 * @typedef {object} Mark
 * @property {keyof typeof KINDS} kind
 * @property {number} time
 * @property {number} until
 * @property {number[]} cars
 * @property {number} raced
 * @property {number} speed
 * @property {number[]} damage
 * @property {string[]} words
 * @typedef {object} Item a mark as the page shows it
 * @property {Mark} mark
 * @property {number} time of the frame that shows it
 * @property {number} lap
 * @property {string} title
 * @property {HTMLElement} line
 */

const KINDS = {
  contact: { label: "Contacts", colour: "#c5221f" },
  wall: { label: "Walls", colour: "#5f3b1a" },
  recovery: { label: "Recoveries", colour: "#e37400" },
  stop: { label: "Stops", colour: "#0b57d0" },
  pass: { label: "Passes", colour: "#00875a" },
  retirement: { label: "Retired", colour: "#5f6368" },
};

/** @param {number} seconds */
export function clockText(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/**
 * @param {Mark} mark
 * @param {string[]} names of its cars
 */
function describe({ kind, time, until, speed, damage, words }, [first, second]) {
  const [kmH, seconds] = [(3.6 * speed).toFixed(0), (until - time).toFixed(1)];
  const taken = damage.map((points) => points.toFixed(0)).join(" and ");
  return {
    contact: `${first} hit the ${words[0]} of ${second}, closing at ${kmH} km/h; damage ${taken}`,
    wall: `${first} hit a wall at ${kmH} km/h; damage ${taken}`,
    recovery: `${first} recovered for ${seconds} s: ${words.map(spaced).join(", ")}`,
    stop: `${first} stopped in the pits for ${seconds} s`,
    pass: `${first} passed ${second}`,
    retirement: `${first} retired`,
  }[kind];
}

export class MarkList {
  /**
   * @param {import("./reel.js").Reel} reel
   * @param {string[]} names
   * @param {(item: Item) => void} onChoose
   */
  constructor(reel, names, onChoose) {
    const { marks } = reel.data;
    this.seconds = reel.seconds;
    this.onChoose = onChoose;
    this.followed = 0;
    this.lapChoice = /** @type {HTMLSelectElement} */ (byId("lap"));
    this.onlyFollowed = /** @type {HTMLInputElement} */ (byId("only-followed"));
    /** @type {Item[]} */
    this.items = marks.map((mark) => {
      const lap = reel.lap(mark.cars[0], mark.raced);
      const when = `Lap ${lap}, ${reel.road.placeName(mark.raced)}, at ${clockText(mark.time)}`;
      const cars = mark.cars.map((id) => names[id]);
      const what = describe(mark, cars);
      const style = `--colour: ${KINDS[mark.kind].colour}`;
      const line = html("button", { style }, html("small", {}, when), what);
      const item = { mark, time: reel.shownAt(mark.time), lap, title: `${when}: ${what}`, line };
      line.addEventListener("click", () => this.choose(item));
      return item;
    });
    this.shown = this.items;
    /** @type {Item | undefined} */
    this.chosen = undefined;
    /** @type {Map<Item | undefined, HTMLElement>} */
    this.ticks = new Map();

    this.lanes = Object.entries(KINDS).flatMap(([kind, { label, colour }]) => {
      const count = marks.filter((mark) => mark.kind === kind).length;
      if (count === 0) return [];
      const box = /** @type {HTMLInputElement} */ (
        html("input", { type: "checkbox", checked: "", autocomplete: "off" })
      );
      const lane = html("div", { class: "lane", style: `--colour: ${colour}` });
      byId("lanes").append(html("label", {}, box, `${label} (${count})`), lane);
      return [{ kind, box, lane }];
    });
    const laps = [...new Set(this.items.map((item) => item.lap))].sort((a, b) => a - b);
    this.lapChoice.append(
      new Option("All laps", ""),
      ...laps.map((lap) => new Option(`Lap ${lap}`, `${lap}`)),
    );
    for (const filter of [this.lapChoice, this.onlyFollowed, ...this.lanes.map((it) => it.box)]) {
      filter.addEventListener("change", () => this.filter());
    }
    this.filter();
    addEventListener("resize", () => this.fillLanes());
  }

  /** @param {number} id */
  follow(id) {
    const isNew = id !== this.followed;
    this.followed = id;
    if (isNew && this.onlyFollowed.checked) this.filter();
  }

  filter() {
    const kinds = this.lanes.filter((it) => it.box.checked).map((it) => it.kind);
    this.shown = this.items.filter(
      ({ mark, lap }) =>
        kinds.includes(mark.kind) &&
        ["", `${lap}`].includes(this.lapChoice.value) &&
        (!this.onlyFollowed.checked || mark.cars.includes(this.followed)),
    );
    this.fillLanes();
    byId("events").replaceChildren(...this.shown.map((item) => item.line));
  }

  /** Marks too close to lie side by side share a tick, which counts them and goes to each in turn. */
  fillLanes() {
    this.ticks.clear();
    for (const { kind, lane } of this.lanes) {
      const tickPx = Number.parseFloat(getComputedStyle(lane).getPropertyValue("--tick"));
      const room = lane.clientWidth - tickPx;
      /** @type {{ left: number, items: Item[] }[]} */
      const groups = [];
      for (const item of this.shown.filter((it) => it.mark.kind === kind)) {
        const [left, last] = [(room * item.time) / this.seconds, groups.at(-1)];
        if (last && left < last.left + tickPx) last.items.push(item);
        else groups.push({ left, items: [item] });
      }
      lane.replaceChildren(...groups.map(({ left, items }) => this.tickOf(items, left)));
    }
    this.ticks.get(this.chosen)?.classList.add("chosen");
  }

  /**
   * @param {Item[]} items
   * @param {number} left in pixels
   */
  tickOf(items, left) {
    const { length } = items;
    const title = length > 1 ? `${length} marks, from ${items[0].title}` : items[0].title;
    const tick = html(
      "button",
      { class: `mark ${items[0].mark.kind}`, style: `left: ${left}px`, tabindex: -1, title },
      length > 99 ? "+" : length > 1 ? `${length}` : "",
    );
    tick.addEventListener("click", () => {
      this.choose(items[this.chosen ? items.indexOf(this.chosen) + 1 : 0] ?? items[0]);
    });
    for (const item of items) this.ticks.set(item, tick);
    return tick;
  }

  /** @param {Item} item */
  choose(item) {
    for (const old of [this.chosen?.line, this.ticks.get(this.chosen)])
      old?.classList.remove("chosen");
    for (const part of [item.line, this.ticks.get(item)]) part?.classList.add("chosen");
    this.chosen = item;
    reveal(byId("events"), item.line);
    this.onChoose(item);
  }

  /**
   * Goes to the next mark after a time, or to the last before it.
   * @param {number} time
   * @param {1 | -1} way
   */
  step(time, way) {
    const current = this.chosen?.time === time ? this.shown.indexOf(this.chosen) : -1;
    const nearest =
      way > 0
        ? this.shown.find((it) => it.time > time)
        : this.shown.findLast((it) => it.time < time);
    const item = current < 0 ? nearest : this.shown[current + way];
    if (item) this.choose(item);
  }
}
