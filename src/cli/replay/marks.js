// The moments worth a look: as lanes under the time bar, and as a list in words.
import { byId, html, spaced } from "../page/dom.js";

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
   * @param {Mark[]} marks
   * @param {import("./road.js").Road} road
   * @param {string[]} names
   * @param {(mark: Mark) => void} onChoose
   */
  constructor(marks, road, names, onChoose) {
    this.onChoose = onChoose;
    this.followed = 0;
    this.lapChoice = /** @type {HTMLSelectElement} */ (byId("lap"));
    this.onlyFollowed = /** @type {HTMLInputElement} */ (byId("only-followed"));
    const seconds = Number(byId("time").getAttribute("max"));
    this.items = marks.map((mark) => {
      const lap = road.lap(mark.raced);
      const when = `Lap ${lap}, ${road.placeName(mark.raced)}, at ${clockText(mark.time)}`;
      const cars = mark.cars.map((id) => names[id]);
      const what = describe(mark, cars);
      const colour = `--colour: ${KINDS[mark.kind].colour}`;
      const style = `${colour}; left: ${(100 * mark.time) / seconds}%`;
      const tick = html("button", {
        class: `mark ${mark.kind}`,
        style,
        tabindex: -1,
        title: `${when}: ${what}`,
      });
      const line = html("button", { style: colour }, html("small", {}, when), what);
      const item = { mark, lap, tick, line };
      for (const button of [tick, line]) button.addEventListener("click", () => this.choose(item));
      return item;
    });
    this.shown = this.items;
    /** @type {(typeof this.items)[number] | undefined} */
    this.chosen = undefined;

    this.lanes = Object.entries(KINDS).flatMap(([kind, { label }]) => {
      const count = marks.filter((mark) => mark.kind === kind).length;
      if (count === 0) return [];
      const box = /** @type {HTMLInputElement} */ (
        html("input", { type: "checkbox", checked: "" })
      );
      const lane = html("div", { class: "lane" });
      byId("timeline").append(html("label", {}, box, `${label} (${count})`), lane);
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
    for (const { kind, lane } of this.lanes) {
      lane.replaceChildren(
        ...this.shown.filter((it) => it.mark.kind === kind).map((it) => it.tick),
      );
    }
    byId("events").replaceChildren(...this.shown.map((item) => item.line));
  }

  /** @param {(typeof this.items)[number]} item */
  choose(item) {
    for (const part of /** @type {const} */ (["tick", "line"])) {
      this.chosen?.[part].classList.remove("chosen");
      item[part].classList.add("chosen");
    }
    this.chosen = item;
    // Only the list scrolls: in a narrow window, the page must go on showing the race.
    const list = byId("events");
    const top = item.line.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top > list.clientHeight - item.line.clientHeight) list.scrollTop += top;
    this.onChoose(item.mark);
  }

  /**
   * Goes to the next mark after a time, or to the last before it.
   * @param {number} time
   * @param {1 | -1} way
   */
  step(time, way) {
    const current = this.chosen?.mark.time === time ? this.shown.indexOf(this.chosen) : -1;
    const nearest =
      way > 0
        ? this.shown.find((it) => it.mark.time > time)
        : this.shown.findLast((it) => it.mark.time < time);
    const item = current < 0 ? nearest : this.shown[current + way];
    if (item) this.choose(item);
  }
}
