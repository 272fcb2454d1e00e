// Follows the pointer over the charts: with a cursor in each, a dot on the map and the figures there.
const PLOT_LEFT = 48, STEPS = 1000;
const map = document.querySelector("#map svg");
const readout = document.getElementById("readout");

for (const lap of [...laps].reverse()) {
  lap.dot = map.appendChild(document.createElementNS(map.namespaceURI, "circle"));
  for (const [name, value] of Object.entries({ r: 8, fill: lap.colour, stroke: "#fff", "stroke-width": 2 })) {
    lap.dot.setAttribute(name, value);
  }
}

function addRow(tag, texts) {
  const row = readout.insertRow();
  for (const text of texts) row.appendChild(document.createElement(tag)).textContent = text;
  return row;
}

function show(step) {
  for (const cursor of document.querySelectorAll(".cursor")) {
    cursor.setAttribute("transform", `translate(${step})`);
  }
  readout.replaceChildren();
  addRow("th", [`At ${Math.round(step / STEPS * laps[0].length)} m`, "Time", "Speed", "Throttle", "Brake"]);
  for (const lap of laps) {
    lap.dot.style.display = lap.steps[step] ? "" : "none";
    if (!lap.steps[step]) continue;
    const [time, [x, y, speed, throttle, brake]] = lap.steps[step];
    lap.dot.setAttribute("transform", `translate(${x} ${y})`);
    const row = addRow("td", [lap.letter, `${time.toFixed(2)} s`, `${speed} km/h`, `${throttle} %`, `${brake} %`]);
    row.style.color = lap.colour;
  }
}

for (const chart of document.querySelectorAll(".chart")) {
  chart.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
    show(Math.min(Math.max(Math.round(x - PLOT_LEFT), 0), STEPS));
  });
}
show(0);
