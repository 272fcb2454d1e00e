// Plays the race: the clock, and the car that is followed.
import { byId, clamp, spaced } from "../page/dom.js";
import { Camera, CLOSE_UP } from "./camera.js";
import { clockText, MarkList } from "./marks.js";
import { Panel } from "./panel.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
/** Figures that change more often while it plays cannot be read. */
const PANEL_EVERY_MS = 150;

export class Player {
  /**
   * @param {import("./reel.js").Reel} reel
   * @param {string[]} names
   */
  constructor(reel, names) {
    const first = Math.max(
      reel.data.cars.findIndex((car) => car.intent),
      0,
    );
    // Our first car is blue, and the golden angle keeps neighbours' hues apart.
    const drivers = names.map((name, id) => ({
      name,
      colour: `hsl(${217 + 137.5 * (id - first)} 85% 36%)`,
    }));
    this.reel = reel;
    this.time = 0;
    this.followed = first;
    this.isPlaying = false;
    this.isDrawDue = false;
    this.lastFrameMs = 0;
    this.lastPanelMs = 0;
    this.bar = /** @type {HTMLInputElement} */ (byId("time"));
    this.bar.max = `${reel.seconds}`;
    this.speedChoice = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.speedChoice.append(
      ...SPEEDS.map((it) => new Option(`${it}×`, `${it}`, it === 1, it === 1)),
    );
    this.carChoice = /** @type {HTMLSelectElement} */ (byId("follow"));
    this.carChoice.append(...names.map((name) => new Option(name)), new Option("no car"));
    this.camera = new Camera(
      /** @type {HTMLCanvasElement} */ (byId("view")),
      reel.road.track.shapes,
      drivers,
    );
    this.panel = new Panel(drivers, reel, (id) => this.follow(id));
    this.marks = new MarkList(reel, names, ({ mark, time }) => {
      this.play(false);
      this.seek(time);
      this.camera.scale = Math.max(this.camera.scale, 2 * CLOSE_UP);
      this.follow(mark.cars.includes(this.followed) ? this.followed : mark.cars[0]);
    });
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    if (isPlaying && this.time >= this.reel.seconds) this.time = 0;
    this.isPlaying = isPlaying;
    this.lastFrameMs = performance.now();
    byId("play").textContent = isPlaying ? "Pause" : "Play";
    this.redraw();
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.reel.seconds);
    this.bar.value = `${this.time}`;
    this.redraw();
  }

  /** @param {number} id */
  async follow(id) {
    this.followed = id;
    this.carChoice.selectedIndex = id;
    this.camera.isFollowing = true;
    this.marks.follow(id);
    await this.reel.loadIntents(id);
    this.redraw();
  }

  /** Leaves the picture where it is. The panel goes on telling of the same car. */
  letGo() {
    this.camera.isFollowing = false;
    this.carChoice.selectedIndex = this.carChoice.length - 1;
  }

  /** @param {number} places */
  followBehind(places) {
    const { order } = this.panel;
    const other = order[order.findIndex((car) => car.id === this.followed) + places];
    if (other) this.follow(other.id);
  }

  /** @param {number} steps */
  speedUp(steps) {
    this.speedChoice.selectedIndex = clamp(
      this.speedChoice.selectedIndex + steps,
      0,
      SPEEDS.length - 1,
    );
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} [about] a pixel
   */
  zoom(factor, about) {
    this.camera.zoom(factor, about);
    this.redraw();
  }

  showWhole() {
    this.camera.scale = this.camera.wholeScale();
    this.follow(this.followed);
  }

  redraw() {
    if (!this.isDrawDue) requestAnimationFrame((nowMs) => this.draw(nowMs));
    this.isDrawDue = true;
  }

  /** @param {number} nowMs */
  draw(nowMs) {
    this.isDrawDue = false;
    if (this.isPlaying) {
      const passed = Math.max(nowMs - this.lastFrameMs, 0) / 1000;
      this.lastFrameMs = nowMs;
      this.seek(this.time + passed * Number(this.speedChoice.value));
      if (this.time >= this.reel.seconds) this.play(false);
    }
    const cars = this.reel.cars(this.time);
    const followed = cars[this.followed];
    const intent = this.reel.intent(followed, this.time);
    const caption = intent?.limit ? spaced(`${intent.mode}, limited by ${intent.limit}`) : "";
    this.camera.draw({ cars, followed, legs: intent?.legs ?? [], caption });
    if (!this.isPlaying || nowMs - this.lastPanelMs > PANEL_EVERY_MS) {
      this.lastPanelMs = nowMs;
      byId("clock").textContent = `${clockText(this.time)} / ${clockText(this.reel.seconds)}`;
      this.panel.show(this.reel.ranked(cars), followed, intent);
    }
  }
}
