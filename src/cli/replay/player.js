// Plays the race: the clock, and what the buttons, keys and pointer do.
import { byId, clamp, pageData, spaced } from "../page/dom.js";
import { Camera, CLOSE_UP } from "./camera.js";
import { clockText, MarkList } from "./marks.js";
import { Panel } from "./panel.js";
import { Reel } from "./reel.js";
import { Road } from "./road.js";

/** @typedef {{ track: import("./road.js").TrackData, drivers: string[], reel: import("./reel.js").ReelData }} Data */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const ZOOM_STEP = 1.5;
/** Figures that change more often while it plays cannot be read. */
const PANEL_EVERY_MS = 150;
/** A press that moves less is a click, and picks a car this near. */
const CLICK_PX = 4;
const PICK_PX = 24;

class Player {
  /**
   * @param {Reel} reel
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
    this.carChoice.append(...names.map((name) => new Option(name)));
    this.camera = new Camera(
      /** @type {HTMLCanvasElement} */ (byId("view")),
      reel.road.track.shapes,
      drivers,
    );
    this.panel = new Panel(drivers, reel.road, (id) => this.follow(id));
    this.marks = new MarkList(reel.data.marks, reel.road, names, (mark) => {
      this.play(false);
      this.seek(mark.time);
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

  /** @param {number} factor */
  zoom(factor) {
    this.camera.zoom(factor);
    this.redraw();
  }

  showWhole() {
    this.camera.showWhole();
    this.redraw();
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
    this.camera.draw({ cars, followed, path: intent?.path ?? [], caption });
    if (!this.isPlaying || nowMs - this.lastPanelMs > PANEL_EVERY_MS) {
      this.lastPanelMs = nowMs;
      byId("clock").textContent = `${clockText(this.time)} / ${clockText(this.reel.seconds)}`;
      this.panel.show(this.reel.ranked(cars), followed, intent);
    }
  }
}

/** @param {Player} player */
function wireKeysAndButtons(player) {
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": () => player.play(!player.isPlaying),
    arrowleft: () => player.seek(player.time - 2),
    arrowright: () => player.seek(player.time + 2),
    ",": () => player.seek(player.time - 0.1),
    ".": () => player.seek(player.time + 0.1),
    s: () => player.speedUp(-1),
    f: () => player.speedUp(1),
    "+": () => player.zoom(ZOOM_STEP),
    "=": () => player.zoom(ZOOM_STEP),
    "-": () => player.zoom(1 / ZOOM_STEP),
    0: () => player.showWhole(),
    arrowup: () => player.followBehind(-1),
    arrowdown: () => player.followBehind(1),
    p: () => player.marks.step(player.time, -1),
    n: () => player.marks.step(player.time, 1),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    // Lists and boxes keep the keys that work them.
    const isTaken =
      event.target instanceof Element &&
      ((event.target.matches("select") && ["ArrowUp", "ArrowDown"].includes(event.key)) ||
        (event.target.matches("[type=checkbox]:focus-visible") && event.key === " "));
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  for (const [id, key] of Object.entries({
    play: " ",
    "zoom-in": "+",
    "zoom-out": "-",
    whole: "0",
  })) {
    byId(id).addEventListener("click", actions[key]);
  }
  player.bar.addEventListener("input", () => player.seek(player.bar.valueAsNumber));
  player.carChoice.addEventListener("change", () => player.follow(player.carChoice.selectedIndex));
}

/** @param {Player} player */
function wirePointer(player) {
  const { camera } = player;
  const { canvas } = camera;
  let draggedPx = 0;
  canvas.addEventListener("pointerdown", ({ pointerId }) => {
    canvas.setPointerCapture(pointerId);
    draggedPx = 0;
  });
  canvas.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    draggedPx += Math.hypot(movementX, movementY);
    if (draggedPx > CLICK_PX) camera.drag(movementX, movementY);
    player.redraw();
  });
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const pixels = player.reel.cars(player.time).map((car) => camera.pixel(car));
    const gaps = pixels.map(({ x, y }) => Math.hypot(x - offsetX, y - offsetY));
    const least = Math.min(...gaps);
    if (draggedPx <= CLICK_PX && least < PICK_PX) player.follow(gaps.indexOf(least));
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    player.zoom(ZOOM_STEP ** clamp(-event.deltaY / 200, -1, 1));
  });
  new ResizeObserver(() => player.redraw()).observe(canvas);
}

async function start() {
  const { track, drivers, reel } = /** @type {Data} */ (pageData());
  const notices = [
    reel.thinned_to_s ? `This long race is thinned to a frame every ${reel.thinned_to_s} s.` : "",
    reel.marks_left_out
      ? `The last ${reel.marks_left_out} marks of the commonest kinds are left out.`
      : "",
  ];
  byId("notice").textContent = notices.join(" ").trim();
  const player = new Player(await Reel.open(reel, new Road(track)), drivers);
  await player.follow(player.followed);
  wireKeysAndButtons(player);
  wirePointer(player);
}

start().catch((error) => {
  byId("notice").textContent = `This browser cannot play the race: ${error}`;
});
