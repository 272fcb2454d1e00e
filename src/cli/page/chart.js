// Line charts, drawn at the width that they have so that their text stays readable.
import { clamp, svg } from "./dom.js";
import { onFinger } from "./finger.js";

/**
 * @typedef {{ kind: string, colour: string, values: number[], step: number }} Line
 *   `kind` is its class; its values lie `step` apart from 0 on
 * @typedef {{ number: number, from: number, to: number }} Band
 *   a numbered part of the axis; it goes on at the start if `to` is less than `from`
 * @typedef {{ span: number, unit: string, bands?: Band[] }} Axis
 * @typedef {{ title: string, height: number, lines: Line[], names?: [number, string][] }} Chart
 *   each of the `names` holds from its place on the axis to the next one's
 */

const MARGIN = { left: 40, right: 8, top: 24, bottom: 20 };
const CHARACTER_PX = 6.5;
const BOLD_DIGIT_PX = 8.5;
/** In a lower chart the lines would cover the numbers. */
const LEAST_NUMBERED_HEIGHT = 100;

/**
 * The least 1, 2 or 5 times a power of ten that is at least `rough`.
 * @param {number} rough
 */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return ([1, 2, 5].find((step) => step * power >= rough) ?? 10) * power;
}

/** @type {(value: number, step: number) => string} */
const tickText = (value, step) => value.toFixed(Math.max(-Math.floor(Math.log10(step)), 0));

/**
 * A number that would run into the one before is left out.
 * @param {Band[]} bands
 * @param {number} span
 * @param {number} width of the plot
 * @param {number} height
 */
function shading(bands, span, width, height) {
  const [areas, numbers] = /** @type {Element[][]} */ ([[], []]);
  let freeFrom = Number.NEGATIVE_INFINITY;
  for (const { number, from, to } of bands) {
    const [left, right] = [from, to].map((along) => (width * along) / span);
    const end = right > left ? right : width;
    areas.push(svg("rect", { class: "band", x: left, width: end - left, height }));
    if (right <= left) areas.push(svg("rect", { class: "band", width: right, height }));
    const [x, reach] = [(left + end) / 2, (BOLD_DIGIT_PX * `${number}`.length) / 2 + 2];
    if (x - reach < freeFrom) continue;
    numbers.push(svg("text", { class: "number", x, y: 11 }, `${number}`));
    freeFrom = x + reach;
  }
  return height < LEAST_NUMBERED_HEIGHT ? areas : [...areas, ...numbers];
}

/**
 * @param {Chart} chart
 * @param {Axis} axis
 * @param {number} width of the plot
 */
function plot({ title, height, lines, names = [] }, { span, unit, bands = [] }, width) {
  const values = lines.flatMap((line) => line.values);
  const least = values.reduce((a, b) => Math.min(a, b), 0);
  const most = values.reduce((a, b) => Math.max(a, b), 0.01);
  const step = roundStep(((most - least) * 24) / height);
  const [low, high] = [Math.floor(least / step), Math.ceil(most / step)];
  const xOf = (/** @type {number} */ along) => (width * along) / span;
  const yOf = (/** @type {number} */ value) => (height * (high - value / step)) / (high - low);

  const size = [
    MARGIN.left + width + MARGIN.right,
    MARGIN.top + height + MARGIN.bottom + (names.length ? 16 : 0),
  ];
  const viewBox = [-MARGIN.left, -MARGIN.top, ...size].join(" ");
  const chart = svg(
    "svg",
    { class: "chart", viewBox },
    svg("text", { class: "title", y: -8 }, title),
  );
  chart.append(...shading(bands, span, width, height));
  for (let index = low; index <= high; index++) {
    const y = yOf(index * step);
    chart.append(svg("path", { class: index === 0 ? "zero" : "grid", d: `M0,${y}h${width}` }));
    chart.append(
      svg("text", { x: -5, y: y + 4, "text-anchor": "end" }, tickText(index * step, step)),
    );
  }
  const across = roundStep((span * 60) / width);
  for (let along = 0; xOf(along) < width - 16; along += across) {
    const [x, text] = [xOf(along), `${tickText(along, across)} ${unit}`];
    chart.append(svg("path", { class: "grid", d: `M${x},0v${height}` }));
    chart.append(svg("text", { x, y: height + 15, "text-anchor": "middle" }, text));
  }
  // Every name has its tick, even where the name itself does not fit before the next.
  names.forEach(([along, name], index) => {
    const [x, end] = [xOf(along), xOf(names[index + 1]?.[0] ?? span)];
    chart.append(svg("path", { class: "zero tick", d: `M${x},${height + 20}v14` }));
    if (x + CHARACTER_PX * name.length + 4 > end) return;
    chart.append(svg("text", { class: "name", x: x + 3, y: height + 31 }, name));
  });
  for (const line of lines.filter((it) => it.values.length > 0)) {
    const points = line.values.map(
      (value, index) => `${xOf(index * line.step).toFixed(1)},${yOf(value).toFixed(1)}`,
    );
    chart.append(svg("path", { class: line.kind, stroke: line.colour, d: `M${points.join(" ")}` }));
  }
  return chart;
}

/** Charts above one another that share their axis and a cursor. */
export class ChartStack {
  /**
   * @param {HTMLElement} parent
   * @param {Axis} axis
   * @param {(share: number) => void} [onPoint] is told how far along the axis the cursor is
   */
  constructor(parent, axis, onPoint) {
    this.parent = parent;
    this.axis = axis;
    this.onPoint = onPoint;
    /** @type {Chart[]} */
    this.charts = [];
    this.share = 0;
    this.width = 1;
    addEventListener("resize", () => this.show(this.charts));
    if (!onPoint) return;
    const pointAt = (/** @type {number} */ x) =>
      this.point((x - parent.getBoundingClientRect().x - MARGIN.left) / this.width);
    onFinger(parent, pointAt, pointAt);
    parent.addEventListener("pointermove", ({ pointerType, clientX }) => {
      if (pointerType === "mouse") pointAt(clientX);
    });
  }

  /** @param {Chart[]} charts */
  show(charts) {
    this.charts = charts;
    this.width = Math.max(this.parent.clientWidth - MARGIN.left - MARGIN.right, 100);
    const plots = charts.map((chart) => {
      const drawn = plot(chart, this.axis, this.width);
      if (this.onPoint) drawn.append(svg("path", { class: "cursor", d: `M0,0v${chart.height}` }));
      return drawn;
    });
    this.parent.replaceChildren(...plots);
    this.point(this.share);
  }

  /** @param {number} share */
  point(share) {
    this.share = clamp(share, 0, 1);
    for (const cursor of this.parent.querySelectorAll(".cursor")) {
      cursor.setAttribute("transform", `translate(${this.share * this.width})`);
    }
    this.onPoint?.(this.share);
  }
}
