// The figures beside the view: the followed car's, and the running order.
import { byId, html, spaced, tableRow } from "../page/dom.js";

/** @typedef {import("./reel.js").Car} Car */

export class Panel {
  /**
   * @param {import("./camera.js").Driver[]} drivers
   * @param {import("./road.js").Road} road
   * @param {(id: number) => void} onChoose
   */
  constructor(drivers, road, onChoose) {
    this.drivers = drivers;
    this.road = road;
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
   * @param {Car[]} order
   * @param {Car} followed
   * @param {import("./reel.js").Intent | undefined} intent
   */
  show(order, followed, intent) {
    this.order = order;
    order.forEach(({ id, raced, status }, place) => {
      const { button, name, gap } = this.lines[place];
      const behind =
        place === 0
          ? `lap ${this.road.lap(raced)}`
          : `${(order[0].raced - raced).toFixed(0)} m behind`;
      name.data = `${place + 1}. ${this.drivers[id].name}`;
      gap.data = status === "racing" ? behind : status;
      button.style.setProperty("--colour", this.drivers[id].colour);
      button.classList.toggle("chosen", id === followed.id);
    });
    const rows = [
      ["Where", `lap ${this.road.lap(followed.raced)}, ${this.road.placeName(followed.raced)}`],
      ["Speed", `${followed.kmH.toFixed(0)} km/h`],
      // A recovery does not aim at the plan's speed.
      ["Target", intent && intent.limit !== "recovery" ? `${intent.kmH} km/h` : "–"],
      ["Pedals", intent ? `throttle ${intent.throttle} %, brake ${intent.brake} %` : "–"],
      ["Mode", spaced(intent?.mode ?? "–")],
      ["Limited by", spaced(intent?.limit ?? "–")],
    ];
    const heading = tableRow("th", ["Driver", this.drivers[followed.id].name]);
    byId("car").replaceChildren(heading, ...rows.map((cells) => tableRow("td", cells)));
  }
}
