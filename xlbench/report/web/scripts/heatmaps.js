// A local run's heatmaps: their axes, the readout of a cell, the search and the largest errors.

const LARGEST_ERRORS = 5;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const languageName = ([label, name]) => (label === name ? label : `${label} (${name})`);

function cellText({ sources, targets }, panels, cell) {
  const pair = [sources[Math.floor(cell / targets.length)], targets[cell % targets.length]];
  return [
    html("strong", {}, pair.map(languageName).join(" → ")),
    ...panels.map(({ title, values, text }) =>
      html("span", {}, `${title} ${Number.isNaN(values[cell]) ? DASH : text(values[cell])}`),
    ),
  ];
}

function largestErrors(maps, panels, thinned) {
  const { values, level } = panels[2];
  const sizes = values.map((value) => Math.abs(level(value)));
  const least =
    sizes
      .filter((size) => size > 0)
      .sort()
      .at(-LARGEST_ERRORS) ?? 0;
  const cells = [...sizes.keys()].filter((cell) => sizes[cell] >= least).sort((a, b) => sizes[b] - sizes[a]);
  const item = (cell) => html("li", {}, cellText(maps, panels, cell));
  return [
    html("h3", {}, `Largest errors${thinned ? " of the cells shown" : ""}`),
    html("ol", { class: "errors" }, cells.slice(0, LARGEST_ERRORS).map(item)),
  ];
}

function heatmapFigure(maps, panel, handlers) {
  const axis = (kind) =>
    html(
      "div",
      { class: kind, "aria-hidden": "true" },
      maps[kind].map(([label]) => html("span", {}, label)),
    );
  const cells = {
    class: "map",
    tabindex: 0,
    role: "group",
    "aria-label": `${panel.title} cells`,
    ...handlers,
  };
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("strong", {}, panel.title),
      html("small", {}, panel.remark),
      colourBar(panel),
    ),
    html(
      "div",
      { class: "frame", "data-key": `${panel.title} map` },
      html("div", { class: "corner" }, html("span", {}, "target →"), html("span", {}, "source ↓")),
      axis("targets"),
      axis("sources"),
      html("div", cells, paint(maps, panel), html("i", { class: "cursor" })),
    ),
  );
}

function heatmapFigures(maps, panels) {
  const [height, width] = [maps.sources.length, maps.targets.length];
  const hint = "Point at a cell, or focus a map and use the arrow keys.";
  const readout = html("p", { class: "readout idle", role: "status" }, hint);
  const holder = html("div", { class: "maps", style: `--rows:${height};--columns:${width}` });
  let [row, column] = [0, 0];

  function tell(parts) {
    readout.classList.toggle("idle", !parts);
    readout.replaceChildren(...(parts || [hint]));
  }

  function point(down, across) {
    [row, column] = [clamp(down, 0, height - 1), clamp(across, 0, width - 1)];
    holder.classList.add("pointed");
    holder.style.setProperty("--row", row);
    holder.style.setProperty("--column", column);
    tell(cellText(maps, panels, row * width + column));
  }

  /** Moves the maps under their labels, and leaves the page where it is. */
  function goTo(down, across) {
    point(down, across);
    for (const map of holder.querySelectorAll(".map")) {
      const frame = map.parentElement;
      frame.scrollTo(
        ((column + 0.5) / width) * map.offsetWidth - (frame.clientWidth - map.offsetLeft) / 2,
        ((row + 0.5) / height) * map.offsetHeight - (frame.clientHeight - map.offsetTop) / 2,
      );
    }
  }

  function onpointermove({ currentTarget, clientX, clientY }) {
    const box = currentTarget.getBoundingClientRect();
    point(
      Math.floor(((clientY - box.top) / box.height) * height),
      Math.floor(((clientX - box.left) / box.width) * width),
    );
  }

  function onkeydown(event) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    goTo(row + step[0], column + step[1]);
  }

  /** Marks the languages on both axes, and goes to the closest match on each. */
  function find(matches, text) {
    const [down, across] = ["sources", "targets"].map((kind) => {
      const found = maps[kind].map((names) => (text ? matches(names) : 0));
      for (const axis of holder.querySelectorAll(`.${kind}`))
        found.forEach((closeness, i) => axis.children[i].classList.toggle("found", closeness > 0));
      return found.indexOf(Math.max(1, ...found));
    });
    if (down >= 0 || across >= 0) goTo(down < 0 ? row : down, across < 0 ? column : across);
    else tell(text && [`No language on these maps matches “${text}”.`]);
  }

  const handlers = { onpointermove, onpointerdown: onpointermove, onkeydown };
  holder.append(...panels.map((panel) => heatmapFigure(maps, panel, handlers)));
  return { find, figures: html("div", {}, holder, readout) };
}

function drawHeatmaps(state) {
  const maps = state.detail.heatmaps;
  const methods = state.rows.flatMap(
    (row) => maps?.predicted.filter((each) => each.method === row.method) ?? [],
  );
  if (!methods.length) return show("heatmaps");
  const method = pick(methods, "method", (each) => each.method);
  const when = pick(maps.cases, "when", (each) => each.name, state.view.name);
  const [sources, targets] = maps.whole;
  const thinned = maps.sources.length < sources || maps.targets.length < targets;
  const panels = panelsOf(maps, method, maps.cases.indexOf(when));
  const { find, figures } = heatmapFigures(maps, panels);
  const search = languageSearch("find", find);
  show(
    "heatmaps",
    heading(
      "Measured and predicted",
      [
        "Rows are sources and columns are targets, with relatives side by side. Hatched cells have no value.",
        thinned &&
          ` Shown: ${maps.sources.length} of ${sources} sources and ${maps.targets.length} of ${targets} targets, evenly spaced. The saved predictions have them all.`,
      ],
      memberMenu(state, "heatmaps-of"),
      menu(
        "Method",
        "method",
        methods.map((each) => ({ name: each.method })),
        method.method,
      ),
      menu("Predicted when", "when", maps.cases, when.name),
      search.field,
    ),
    figures,
    !method.ranksOnly && largestErrors(maps, panels, thinned),
  );
  search.run();
}
