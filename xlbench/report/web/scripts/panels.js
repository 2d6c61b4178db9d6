// A heatmap's panels: the measured scores, a method's predictions and its errors, in the matrix's units.
// A panel is {title, remark, values, text(value), level(value), limits, ramp}. Colours follow `level`.

const floats = (packed) => new Float32Array(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer);

/** The fewest digits that give a stored number back. */
const exactly = (value) =>
  significant(value, [1, 2, 3, 4, 5, 6, 7, 8].find((n) => Math.fround(value.toPrecision(n)) === value) ?? 9);

/** Four digits, and any more that come before the point. */
const roughly = (value) => significant(value, clamp(Math.ceil(Math.log10(Math.abs(value))), 4, 7));

/** The 1st and 99th percentiles, so that one outlier does not wash out the picture. */
function range(values) {
  const sorted = values.filter(Number.isFinite).sort();
  return sorted.length ? [quantile(sorted, 0.01), quantile(sorted, 0.99)] : [0, 0];
}

/** Each source's place among those of its target; the highest value is first. */
function places(values, width) {
  const ranks = values.slice();
  for (let column = 0; column < width; column++) {
    const cells = Array.from({ length: values.length / width }, (_, row) => row * width + column)
      .filter((cell) => !Number.isNaN(values[cell]))
      .sort((a, b) => values[b] - values[a]);
    cells.forEach(
      (cell, i) => (ranks[cell] = values[cell] === values[cells[i - 1]] ? ranks[cells[i - 1]] : i + 1),
    );
  }
  return ranks;
}

function errorPanel({ logs }, measured, predicted) {
  const values = predicted.map((value, i) => (logs ? value / measured[i] : value - measured[i]));
  const level = logs ? Math.log : Number;
  const [, reach] = range(values.map((value) => Math.abs(level(value))));
  return {
    title: "Error",
    remark: logs ? "predicted ÷ measured; log colours" : "predicted − measured",
    values,
    text: (value) => `${logs ? "×" : value > 0 ? "+" : ""}${significant(value, 3)}`,
    level,
    limits: [-reach, reach].map(logs ? Math.exp : Number),
    ramp: "signed",
  };
}

/** In every panel of scores, the better end has the same colour. */
function panelsOf(maps, method, position) {
  const [measured, predicted] = [floats(maps.measured), floats(method.maps[position])];
  const first = {
    title: "Measured",
    remark: `${maps.unit}, ${maps.better > 0 ? "higher" : "lower"} is better${maps.logs ? "; log colours" : ""}`,
    values: measured,
    text: exactly,
    level: maps.logs ? Math.log : Number,
    limits: maps.better > 0 ? range(measured) : range(measured).reverse(),
    ramp: "sequential",
  };
  if (!method.ranksOnly) {
    const second = { ...first, title: "Predicted", values: predicted, text: roughly };
    return [first, second, errorPanel(maps, measured, predicted)];
  }
  const values = places(predicted, maps.targets.length);
  const limits = [values.reduce((last, place) => (place > last ? place : last), 1), 1];
  const remark = "the source's place for its target, 1 is best";
  return [first, { ...first, title: "Predicted order", remark, values, text: String, level: Number, limits }];
}

/** 256 colours along the gradient that the style sheet gives to a ramp. */
function palette(ramp) {
  const stops = getComputedStyle(document.documentElement).getPropertyValue(`--${ramp}`).split(",");
  const context = html("canvas", { width: 256, height: 1 }).getContext("2d");
  context.fillStyle = context.createLinearGradient(0, 0, 256, 0);
  stops.forEach((stop, i) => context.fillStyle.addColorStop(i / (stops.length - 1), stop.trim()));
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
}

function paint(maps, { title, values, level, limits, ramp }) {
  const [width, height] = [maps.targets.length, maps.sources.length];
  const canvas = html("canvas", { width, height, role: "img", "aria-label": title });
  const image = new ImageData(width, height);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(ramp)];
  const [start, end] = limits.map((limit) => level(limit));
  values.forEach((value, i) => {
    const share = start === end ? 0.5 : clamp((level(value) - start) / (end - start), 0, 1);
    if (!Number.isNaN(value)) pixels[i] = colours[Math.round(255 * share)];
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** An end that some values lie beyond is marked, since they all share its colour. */
function colourBar({ values, limits, text, ramp }) {
  const [start, end] = limits.map((limit, i) => {
    const outwards = Math.sign(limit - limits[1 - i]);
    const passed = values.some((value) => (value - limit) * outwards > Math.abs(limit) * 1e-6);
    return `${passed ? (outwards > 0 ? "≥ " : "≤ ") : ""}${(text === exactly ? roughly : text)(limit)}`;
  });
  return html("span", { class: "legend" }, start, html("i", { class: `ramp ${ramp}` }), end);
}
