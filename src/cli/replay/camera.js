// Draws the race from above.
import { clamp } from "../page/dom.js";

/**
 * @typedef {import("./reel.js").Car} Car
 * @typedef {{ x: number, y: number, width: number, height: number }} Box in pixels, by its middle
 * @typedef {{ name: string, colour: string }} Driver
 * @typedef {{ cars: Car[], followed: Car, legs: import("./reel.js").Leg[], caption: string }} Shot
 */

/** In pixels for each metre. */
export const CLOSE_UP = 6;
const CLOSEST = 60;
/** From afar, cars are drawn larger than life. */
const LEAST_CAR_PX = 11;
const LINE_PX = 16;
const NAME_GAP_PX = 4;

/** @param {[number, number][]} points */
function boundsOf(points) {
  const bounds = { west: Infinity, east: -Infinity, south: Infinity, north: -Infinity };
  for (const [x, y] of points) {
    [bounds.west, bounds.east] = [Math.min(bounds.west, x), Math.max(bounds.east, x)];
    [bounds.south, bounds.north] = [Math.min(bounds.south, y), Math.max(bounds.north, y)];
  }
  return bounds;
}

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width &&
  2 * Math.abs(one.y - other.y) < one.height + other.height;

/**
 * Above, below, to the right and to the left.
 * @type {(box: Box, width: number, height: number) => Box[]}
 */
function boxesBeside({ x, y, ...box }, width, height) {
  const across = (box.width + width) / 2 + NAME_GAP_PX;
  const down = (box.height + height) / 2 + NAME_GAP_PX;
  const middles = [
    { x, y: y - down },
    { x, y: y + down },
    { x: x + across, y },
    { x: x - across, y },
  ];
  return middles.map((middle) => ({ ...middle, width, height }));
}

/** @type {(view: Box, box: Box) => Box} */
const movedInto = (view, box) => ({
  ...box,
  x: clamp(box.x, box.width / 2, view.width - box.width / 2),
  y: clamp(box.y, box.height / 2, view.height - box.height / 2),
});

export class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./road.js").Shape[]} shapes
   * @param {Driver[]} drivers
   */
  constructor(canvas, shapes, drivers) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.drivers = drivers;
    this.shapes = shapes.map((shape) => {
      const path = new Path2D();
      for (const [x, y] of shape.points) path.lineTo(x, y);
      if (shape.line_px === null) path.closePath();
      return { ...shape, ...boundsOf(shape.points), path };
    });
    this.bounds = boundsOf(shapes.flatMap((shape) => shape.points));
    this.centre = { x: 0, y: 0 };
    this.scale = CLOSE_UP;
    this.isFollowing = true;
  }

  wholeScale() {
    const { west, east, south, north } = this.bounds;
    const { clientWidth, clientHeight } = this.canvas;
    return 0.92 * Math.min(clientWidth / (east - west), clientHeight / (north - south));
  }

  /**
   * From afar the whole track is in the middle, and from twice as near the car is.
   * @param {Car} car
   */
  centreOn(car) {
    const { west, east, south, north } = this.bounds;
    const away = clamp(2 - this.scale / this.wholeScale(), 0, 1);
    this.centre = {
      x: car.x + away * ((west + east) / 2 - car.x),
      y: car.y + away * ((south + north) / 2 - car.y),
    };
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} [about] the pixel that stays put, unless a car is followed
   */
  zoom(factor, about) {
    const before = this.scale;
    this.scale = clamp(before * factor, Math.min(this.wholeScale(), 1), CLOSEST);
    if (!about) return;
    const [{ clientWidth, clientHeight }, shrink] = [this.canvas, 1 - this.scale / before];
    this.drag(shrink * (about.x - clientWidth / 2), shrink * (about.y - clientHeight / 2));
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   */
  drag(right, down) {
    this.centre = { x: this.centre.x - right / this.scale, y: this.centre.y + down / this.scale };
  }

  /** @param {{ x: number, y: number }} point */
  pixel({ x, y }) {
    return {
      x: this.canvas.clientWidth / 2 + (x - this.centre.x) * this.scale,
      y: this.canvas.clientHeight / 2 - (y - this.centre.y) * this.scale,
    };
  }

  /** @param {Shot} shot */
  draw({ cars, followed, legs, caption }) {
    const { canvas, pen, scale } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    if (this.isFollowing) this.centreOn(followed);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);

    const origin = this.pixel({ x: 0, y: 0 });
    const others = cars.filter((car) => car.id !== followed.id);
    pen.save();
    pen.lineJoin = "round";
    pen.transform(scale, 0, 0, -scale, origin.x, origin.y);
    this.drawGround(width / 2 / scale, height / 2 / scale);
    for (const car of [...others, followed]) this.drawCar(car);
    // The legs of an escape may be shorter than the car, which would hide them.
    for (const { isReverse, points } of legs) {
      pen.beginPath();
      for (const { x, y } of points) pen.lineTo(x, y);
      this.stroke("#fff", 4);
      this.stroke(isReverse ? "#e37400" : "#00875a", 2.5);
    }
    pen.restore();

    this.drawNames([followed, ...others], caption);
    this.drawScale(height);
  }

  /**
   * @param {string} colour
   * @param {number} pixels
   */
  stroke(colour, pixels) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = pixels / this.scale;
    this.pen.stroke();
  }

  /**
   * @param {number} reachX from the centre to the view's edge, in metres
   * @param {number} reachY
   */
  drawGround(reachX, reachY) {
    const { pen, centre } = this;
    for (const { west, east, south, north, colour, line_px, path } of this.shapes) {
      if (west > centre.x + reachX || east < centre.x - reachX) continue;
      if (south > centre.y + reachY || north < centre.y - reachY) continue;
      pen.fillStyle = colour;
      pen.strokeStyle = colour;
      // An area's stroke hides the seams between neighbours.
      pen.lineWidth = (line_px ?? 1) / this.scale;
      if (line_px === null) pen.fill(path);
      pen.stroke(path);
    }
  }

  /** @param {Car} car */
  drawCar({ id, x, y, heading, size, isOut }) {
    const { pen } = this;
    const [length, width] = this.drawnSize(size);
    pen.save();
    pen.translate(x, y);
    pen.rotate(heading);
    pen.globalAlpha = isOut ? 0.25 : 1;
    pen.beginPath();
    pen.rect(-length / 2, -width / 2, length, width);
    pen.fillStyle = this.drivers[id].colour;
    pen.fill();
    this.stroke("#202124", 1);
    pen.beginPath();
    pen.lineTo(0.1 * length, -0.3 * width);
    pen.lineTo(0.4 * length, 0);
    pen.lineTo(0.1 * length, 0.3 * width);
    pen.fillStyle = "#fff";
    pen.fill();
    pen.restore();
  }

  /**
   * A name that would cover a car or an earlier name is left out.
   * @param {Car[]} cars the followed one first
   * @param {string} caption for that one
   */
  drawNames(cars, caption) {
    const { pen } = this;
    const { clientWidth, clientHeight } = this.canvas;
    const view = {
      x: clientWidth / 2,
      y: clientHeight / 2,
      width: clientWidth,
      height: clientHeight,
    };
    const taken = cars.map((car) => this.boxOf(car));
    cars.forEach(({ id }, index) => {
      const isFollowed = index === 0;
      const text = this.drivers[id].name + (isFollowed && caption ? `: ${caption}` : "");
      pen.font = isFollowed ? "bold 13px sans-serif" : "12px sans-serif";
      const width = Math.min(pen.measureText(text).width + 6, view.width);
      const beside = boxesBeside(taken[index], width, LINE_PX);
      const isInSight = overlap(taken[index], view);
      const boxes = isInSight ? beside.map((box) => movedInto(view, box)) : [];
      const free = boxes.find((box) => !taken.some((it) => overlap(it, box)));
      const box = free ?? (isFollowed ? boxes[0] : undefined);
      if (!box) return;
      taken.push(box);
      const [left, top] = [box.x - box.width / 2, box.y - box.height / 2];
      pen.fillStyle = "#fffc";
      pen.fillRect(left, top, box.width, box.height);
      pen.fillStyle = this.drivers[id].colour;
      pen.fillText(text, left + 3, top + 12, width - 6);
    });
  }

  /**
   * @param {Car} car
   * @returns {Box}
   */
  boxOf(car) {
    const [length, width] = this.drawnSize(car.size).map((side) => side * this.scale);
    const [cos, sin] = [Math.cos(car.heading), Math.sin(car.heading)].map(Math.abs);
    return {
      ...this.pixel(car),
      width: length * cos + width * sin,
      height: length * sin + width * cos,
    };
  }

  /** @param {number[]} size a car's length and width */
  drawnSize(size) {
    const enlarged = Math.max(LEAST_CAR_PX / (size[0] * this.scale), 1);
    return size.map((side) => side * enlarged);
  }

  /** @param {number} height */
  drawScale(height) {
    const room = 120 / this.scale;
    const power = 10 ** Math.floor(Math.log10(room));
    const metres = ([5, 2].find((step) => step * power <= room) ?? 1) * power;
    this.pen.fillStyle = "#202124";
    this.pen.font = "12px sans-serif";
    this.pen.fillRect(12, height - 12, metres * this.scale, 3);
    this.pen.fillText(`${metres} m`, 12, height - 18);
  }
}
