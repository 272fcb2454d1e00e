// The figures beside the view: the followed car's, and the running order.
import { byId, html, reveal, spaced, tableRow } from "../page/dom.js";

/** @typedef {import("./reel.js").Car} Car */

export class Panel {
  /**
   * @param {import("./camera.js").Driver[]} drivers
   * @param {import("./reel.js").Reel} reel
   * @param {(id: number) => void} onChoose
   */
  constructor(drivers, reel, onChoose) {
    this.drivers = drivers;
    this.reel = reel;
    /** The followed car and its place, when the list last scrolled to it. */
    this.revealed = "";
    /** @type {Car[]} */
    this.order = [];
    // The lines stay and their texts change, since a click on a replaced element is lost.
    this.lines = drivers.map((_, place) => {
      const [name, gap] = [new Text(), new Text()];
      const button = html("button", {}, name, html("span", {}, gap));
      button.addEventListener("click", () => onChoose(this.order[place].id));
      return { button, name, gap };
    });
    byId("order").append(...this.lines.map((line) => line.button));
  }

  /**
   * @param {Car} car
   * @param {Car} leader
   */
  standing(car, leader) {
    if (car.status === "retired" || car.status === "in the pits") return car.status;
    if (car === leader) return car.isOut ? car.status : `lap ${this.reel.lap(car.id, car.raced)}`;
    const { length } = this.reel.road.track;
    const [ahead, own] = [leader, car].map(({ id, raced }) =>
      Math.min(raced, this.reel.finishes[id].laps * length),
    );
    const laps = Math.floor((ahead - own + 0.5) / length);
    const lapped = `${laps} ${laps === 1 ? "lap" : "laps"} behind`;
    if (car.isOut) return laps > 0 ? `finished, ${lapped}` : car.status;
    return laps > 0 ? lapped : `${(ahead - own).toFixed(0)} m behind`;
  }

  /**
   * @param {Car[]} order
   * @param {Car} followed
   * @param {import("./reel.js").Intent | undefined} intent
   */
  show(order, followed, intent) {
    this.order = order;
    order.forEach((car, place) => {
      const { button, name, gap } = this.lines[place];
      name.data = `${place + 1}. ${this.drivers[car.id].name}`;
      gap.data = this.standing(car, order[0]);
      button.style.setProperty("--colour", this.drivers[car.id].colour);
      button.classList.toggle("chosen", car === followed);
    });
    const { id, raced, kmH, status } = followed;
    const [lap, place] = [this.reel.lap(id, raced), order.indexOf(followed)];
    if (this.revealed !== `${id} ${place}`) reveal(byId("order"), this.lines[place].button);
    this.revealed = `${id} ${place}`;
    const where = `lap ${lap}, ${this.reel.road.placeName(raced)}`;
    const rows = [
      ["Where", status === "finished" ? `finished after lap ${lap}` : where],
      ["Speed", status === "racing" ? `${kmH.toFixed(0)} km/h` : status],
      // A recovery does not aim at the plan's speed.
      ["Target", intent && intent.limit !== "recovery" ? `${intent.kmH} km/h` : "–"],
      ["Pedals", intent ? `throttle ${intent.throttle} %, brake ${intent.brake} %` : "–"],
      ["Mode", spaced(intent?.mode ?? "–")],
      ["Limited by", spaced(intent?.limit ?? "–")],
    ];
    const heading = tableRow("th", ["Driver", this.drivers[id].name]);
    byId("car").replaceChildren(heading, ...rows.map((cells) => tableRow("td", cells)));
  }
}
