// Builds elements. Strings only ever become text, so no name from a file is read as HTML.

/** @typedef {Record<string, string | number>} Attributes */

/** @returns {unknown} what the program left for this page's scripts */
export function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes, ...children) {
  const element = withAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return withAttributes(element, attributes);
}

/**
 * @param {"td" | "th"} tag
 * @param {(Node | string)[]} cells
 */
export function tableRow(tag, cells) {
  return html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
}

/**
 * Scrolls a list, and not the page, until a line is in sight.
 * @param {Element} list
 * @param {Element} line
 */
export function reveal(list, line) {
  const top = line.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const room = list.clientHeight - line.clientHeight;
  if (top < 0 || top > room) list.scrollTop += top - room / 2;
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The last index whose value is at most `value`, or else 0.
 * @param {ArrayLike<number>} rising
 * @param {number} value
 */
export function indexAt(rising, value) {
  let [low, high] = [0, rising.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * A mode or a limit, as words.
 * @param {string} word
 */
export const spaced = (word) => word.replaceAll("_", " ");
