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
 * @property {number[]} laps that of each of its cars
 * @property {string} where
 * @property {string} what
 * @property {HTMLElement} when the part of its line that says when and where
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

const SETTLING_FRAMES = 3;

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
      const time = reel.shownAt(mark.time);
      const laps = mark.cars.map((id) => reel.lapAt(id, time));
      const where = `${reel.road.placeName(mark.raced)}, at ${clockText(mark.time)}`;
      const cars = mark.cars.map((id) => names[id]);
      const what = describe(mark, cars);
      const style = `--colour: ${KINDS[mark.kind].colour}`;
      const when = html("small", {});
      const line = html("button", { style }, when, what);
      const item = { mark, time, laps, where, what, when, line };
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
    const laps = [...new Set(this.items.flatMap((item) => item.laps))].sort((a, b) => a - b);
    this.lapChoice.append(
      new Option("All laps", ""),
      ...laps.map((lap) => new Option(`Lap ${lap}`, `${lap}`)),
    );
    for (const filter of [this.lapChoice, this.onlyFollowed, ...this.lanes.map((it) => it.box)]) {
      filter.addEventListener("change", () => this.filter());
    }
    this.filter();
    addEventListener("resize", () => this.fillLanes());
    new ResizeObserver(() => this.revealChosen()).observe(byId("events"));
  }

  /** @param {number} id */
  follow(id) {
    const isNew = id !== this.followed;
    this.followed = id;
    if (isNew && this.onlyFollowed.checked) this.filter();
  }

  /**
   * The lap of the followed car if only its marks are shown, and else of the car named first.
   * @param {Item} item
   */
  lapOf({ mark, laps }) {
    return laps[this.onlyFollowed.checked ? mark.cars.indexOf(this.followed) : 0];
  }

  filter() {
    const kinds = this.lanes.filter((it) => it.box.checked).map((it) => it.kind);
    this.shown = this.items.filter(
      (item) =>
        kinds.includes(item.mark.kind) &&
        (!this.onlyFollowed.checked || item.mark.cars.includes(this.followed)) &&
        ["", `${this.lapOf(item)}`].includes(this.lapChoice.value),
    );
    for (const item of this.shown) item.when.textContent = `Lap ${this.lapOf(item)}, ${item.where}`;
    this.fillLanes();
    byId("events").replaceChildren(...this.shown.map((item) => item.line));
    this.revealChosen();
  }

  /** Lines get their true heights only once they are scrolled near, which moves those below. */
  revealChosen(frames = SETTLING_FRAMES) {
    if (!this.chosen?.line.isConnected) return;
    reveal(byId("events"), this.chosen.line);
    if (frames > 0) requestAnimationFrame(() => this.revealChosen(frames - 1));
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
    const first = `${items[0].when.textContent}: ${items[0].what}`;
    const title = length > 1 ? `${length} marks, from ${first}` : first;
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
    this.revealChosen();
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
