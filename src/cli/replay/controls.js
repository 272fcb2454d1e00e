// What the keys, the buttons, the mouse and fingers do.
import { byId, clamp } from "../page/dom.js";
import { onFinger, TAP_PX } from "../page/finger.js";

/** @typedef {import("./player.js").Player} Player */

const ZOOM_STEP = 1.5;
/** A tap picks a car this near. */
const PICK_PX = 24;
/** A finger's short slide on the time bar moves by no more seconds for each pixel. */
const FINE_S = 0.05;

/**
 * Each button names the key that does the same.
 * @param {Player} player
 */
export function wireButtons(player) {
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
  wireKeys(actions);
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", actions[button.getAttribute("data-key") ?? ""]);
  }
  player.carChoice.addEventListener("change", () => {
    const id = player.carChoice.selectedIndex;
    if (id < player.reel.data.cars.length) player.follow(id);
    else player.letGo();
  });
}

/**
 * A control keeps the keys that work it only if it was reached with Tab. Enter works a button, so
 * Space still plays there.
 * @param {Record<string, () => void>} actions
 */
function wireKeys(actions) {
  let isTabbing = false;
  addEventListener("pointerdown", () => {
    isTabbing = false;
  });
  addEventListener("keydown", (event) => {
    const [key, target] = [event.key.toLowerCase(), /** @type {HTMLElement} */ (event.target)];
    isTabbing ||= key === "tab";
    const isOwn =
      key === " "
        ? target.matches("select, [type=checkbox]")
        : key.startsWith("arrow") && target.matches("select, [type=radio]");
    const isTaken = (isTabbing && isOwn) || event.ctrlKey || event.metaKey || event.altKey;
    if (!actions[key] || isTaken) return;
    // Firefox works a focused control even so.
    if (!isTabbing) target.blur();
    event.preventDefault();
    actions[key]();
  });
  // Firefox clicks a focused button when Space is let go.
  addEventListener("keyup", (event) => {
    if (event.key === " " && event.target instanceof HTMLButtonElement) event.preventDefault();
  });
}

/**
 * A pixel of the bar may be many seconds, and a finger is many pixels wide. So its slide starts
 * from the time shown, finely at first, and covers the whole race in the bar's length.
 * @param {Player} player
 */
export function wireTimeBar(player) {
  const [{ bar, reel }, handle] = [player, byId("bar")];
  const seekTo = (/** @type {number} */ x) => {
    const { left, width, height } = bar.getBoundingClientRect();
    // The thumb is as wide as the bar is high.
    player.seek((reel.seconds * (x - left - height / 2)) / (width - height));
  };
  let pressedAt = 0;
  onFinger(handle, seekTo, (x, fromX) => {
    const share = (x - fromX) / bar.clientWidth;
    const fine = Math.min(FINE_S * bar.clientWidth, reel.seconds);
    player.seek(pressedAt + fine * share + (reel.seconds - fine) * share ** 3);
  });
  handle.addEventListener("pointerdown", ({ pointerType, pointerId, clientX }) => {
    pressedAt = player.time;
    handle.setPointerCapture(pointerId);
    if (pointerType === "mouse") seekTo(clientX);
  });
  handle.addEventListener("pointermove", ({ pointerType, pointerId, clientX }) => {
    if (pointerType === "mouse" && handle.hasPointerCapture(pointerId)) seekTo(clientX);
  });
  bar.addEventListener("input", () => player.seek(bar.valueAsNumber));
}

/**
 * A tap picks a car, a drag moves the picture, and a pinch or the wheel zooms.
 * @param {Player} player
 */
export function wirePicture(player) {
  const { camera } = player;
  const { canvas } = camera;
  /** @type {Map<number, { x: number, y: number }>} where each pressed pointer last counted */
  const pressed = new Map();
  let gesture = "tap";
  const pixelOf = (/** @type {MouseEvent} */ { offsetX, offsetY }) => ({ x: offsetX, y: offsetY });
  /** @type {(one: { x: number, y: number }, other: { x: number, y: number }) => number} */
  const between = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    gesture = pressed.size > 1 ? "pinch" : "tap";
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pixelOf(event)];
    if (!from || (gesture === "tap" && between(from, to) <= TAP_PX)) return;
    const other = [...pressed.values()].find((it) => it !== from);
    pressed.set(event.pointerId, to);
    if (other) {
      player.zoom(Math.max(between(to, other), 1) / Math.max(between(from, other), 1), other);
    } else if (gesture !== "pinch") {
      gesture = "drag";
      player.letGo();
      camera.drag(to.x - from.x, to.y - from.y);
      player.redraw();
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || gesture !== "tap") return;
    const cars = player.reel.cars(player.time);
    const gaps = cars.map((car) => between(camera.pixel(car), pixelOf(event)));
    if (Math.min(...gaps) < PICK_PX) player.follow(gaps.indexOf(Math.min(...gaps)));
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    player.zoom(ZOOM_STEP ** clamp(-event.deltaY / 200, -1, 1), pixelOf(event));
  });
  new ResizeObserver(() => player.redraw()).observe(canvas);
}
