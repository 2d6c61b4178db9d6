// A local run's measured, predicted and error matrices.

const GAP = 65535;

function unpack({ low, step, codes }) {
  const bytes = atob(codes);
  return Float64Array.from({ length: bytes.length / 2 }, (_, i) => {
    const code = bytes.charCodeAt(2 * i) + 256 * bytes.charCodeAt(2 * i + 1);
    return code === GAP ? NaN : low + code * step;
  });
}

/** The 1st and 99th percentiles, so that one outlier does not wash out the picture. */
function range(values) {
  const sorted = values.filter(Number.isFinite).sort();
  return sorted.length ? [quantile(sorted, 0.01), quantile(sorted, 0.99)] : [0, 0];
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

function paint(maps, { title, values, limits: [low, high], ramp }) {
  const canvas = html("canvas", {
    width: maps.targets.length,
    height: maps.sources.length,
    role: "img",
    "aria-label": title,
  });
  const image = new ImageData(canvas.width, canvas.height);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(ramp)];
  values.forEach((value, i) => {
    const share = high > low ? clamp((value - low) / (high - low), 0, 1) : 0.5;
    if (!Number.isNaN(value)) pixels[i] = colours[Math.round(255 * share)];
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function panelsOf(maps, method, position) {
  const [measured, predicted] = [unpack(maps.measured), unpack(method.maps[position])];
  const inUnits = (value) => significant(maps.logs ? Math.exp(value) : value, 3);
  const plain = (value) => significant(value, 3);
  const first = {
    title: "Measured",
    values: measured,
    limits: range(measured),
    ramp: "sequential",
    text: inUnits,
  };
  if (method.ranksOnly) {
    return [
      first,
      { ...first, title: "Predicted order", values: predicted, limits: range(predicted), text: plain },
    ];
  }
  const error = predicted.map((value, i) => value - measured[i]);
  const [, reach] = range(error.map(Math.abs));
  return [
    first,
    { ...first, title: "Predicted", values: predicted },
    {
      title: maps.logs ? "Error, in logs" : "Error",
      values: error,
      limits: [-reach, reach],
      ramp: "signed",
      text: plain,
    },
  ];
}

function heatmapFigures(maps, panels) {
  const [height, width] = [maps.sources.length, maps.targets.length];
  const readout = html(
    "p",
    { class: "readout", role: "status" },
    "Point at a cell, or focus a map and use the arrow keys.",
  );
  const holder = html("div", { class: "maps", style: `--rows:${height};--columns:${width}` });
  let [row, column] = [0, 0];

  function point(down, across) {
    [row, column] = [clamp(down, 0, height - 1), clamp(across, 0, width - 1)];
    holder.classList.add("pointed");
    holder.style.setProperty("--row", row);
    holder.style.setProperty("--column", column);
    const name = ([label, full]) => (label === full ? full : `${full} (${label})`);
    readout.replaceChildren(
      html("strong", {}, `${name(maps.sources[row])} → ${name(maps.targets[column])}`),
      ...panels.map(({ title, values, text }) => {
        const value = values[row * width + column];
        return html("span", {}, `${title} ${Number.isNaN(value) ? DASH : text(value)}`);
      }),
    );
  }

  function onpointermove({ currentTarget, clientX, clientY }) {
    const box = currentTarget.getBoundingClientRect();
    point(
      Math.floor(((clientY - box.top) / box.height) * height),
      Math.floor(((clientX - box.left) / box.width) * width),
    );
  }

  function onkeydown(event) {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    point(row + step[0], column + step[1]);
  }

  function axis(kind, languages) {
    const every = Math.ceil(languages.length / 26);
    return html(
      "div",
      { class: kind, "aria-hidden": "true" },
      languages.map(
        ([label], i) =>
          i % every === 0 && html("span", { style: `--at:${(100 * (i + 0.5)) / languages.length}%` }, label),
      ),
    );
  }

  holder.append(
    ...panels.map((panel) =>
      html(
        "figure",
        {},
        html(
          "figcaption",
          {},
          html("strong", {}, panel.title),
          html(
            "span",
            { class: "legend" },
            panel.text(panel.limits[0]),
            html("i", { class: `ramp ${panel.ramp}` }),
            panel.text(panel.limits[1]),
          ),
        ),
        axis("sources", maps.sources),
        html(
          "div",
          {
            class: "map",
            tabindex: 0,
            role: "group",
            "aria-label": `${panel.title} cells`,
            onpointermove,
            onpointerdown: onpointermove,
            onkeydown,
          },
          paint(maps, panel),
        ),
        axis("targets", maps.targets),
      ),
    ),
  );
  return [readout, holder];
}

function drawHeatmaps(state) {
  const maps = state.detail.heatmaps;
  if (!maps) return show("heatmaps");
  const methods = state.rows.flatMap((row) => maps.predicted.filter(({ method }) => method === row.method));
  const method = pick(methods, "method", (each) => each.method);
  const when = pick(maps.cases, "when", (name) => name);
  const [sources, targets] = maps.whole;
  const thinned = maps.sources.length < sources || maps.targets.length < targets;
  show(
    "heatmaps",
    heading(
      "Measured and predicted",
      [
        `Rows are sources and columns are targets, with relatives side by side. Cells show the ${maps.unit}; error is predicted minus measured, and hatched cells have no value.`,
        thinned &&
          ` Shown: ${maps.sources.length} of ${sources} sources and ${maps.targets.length} of ${targets} targets, evenly spaced. predictions.csv has them all.`,
      ],
      memberMenu(state, "heatmaps-of"),
      menu(
        "Method",
        "method",
        methods.map((each) => ({ name: each.method })),
        method.method,
      ),
      menu(
        "Predicted when",
        "when",
        maps.cases.map((name) => ({ name })),
        when,
      ),
    ),
    heatmapFigures(maps, panelsOf(maps, method, maps.cases.indexOf(when))),
  );
}
