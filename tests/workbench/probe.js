// Appended to a report: points at the middle of a chart, and leaves what the page shows as JSON.
const box = document.querySelector(".chart").getBoundingClientRect();
const pointer = { pointerType: "mouse", bubbles: true, clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
document.querySelector(".chart").dispatchEvent(new PointerEvent("pointermove", pointer));
const all = (selector) => [...document.querySelectorAll(selector)];
const cells = (id) => all(`#${id} tr`).slice(1).map((row) => [...row.cells].map((it) => it.textContent));
const isDrawn = (element) => element.getBoundingClientRect().width > 100;
const seen = {
  title: document.querySelector("h1").textContent,
  intruders: all("intruder").length,
  fetched: performance.getEntriesByType("resource").length,
  overflows: document.documentElement.scrollWidth > innerWidth,
  lines: all(".chart .line").filter(isDrawn).length,
  maps: all(".lap svg:not(.chart)").filter(isDrawn).length,
  recoveries: all(".recovery").filter(isDrawn).map((it) => it.querySelector("figcaption").textContent),
  summary: cells("summary"),
  swings: cells("swings"),
  readout: cells("readout"),
};
// The contents of a script are the one thing that the browser dumps unescaped.
const result = Object.assign(document.createElement("script"), { type: "application/json" });
result.textContent = `SEEN${JSON.stringify(seen)}SEEN`;
document.documentElement.replaceChildren(result);
