// The board: a row a method, with the chosen metric, its interval and the usual scores beside it.

const tone = (row) => (row.control ? "control" : row.tied ? "top" : "");
const directionOf = (metric) =>
  ["Lower is better.", "It ranks nothing.", "Higher is better."][metric.better + 1];

function besideColumns({ board, metric, view }) {
  const others = DATA.beside.map((name) => METRICS.get(name));
  const ranking = DATA.metrics.filter((each) => each.ranking);
  return (metric.ranking ? [...ranking, others[0]] : others)
    .filter((other) => other !== metric && other.name in board.scores)
    .map((other) => {
      // A ranking metric has no choice of view, so `skill` stands beside it as the boards rank it.
      const shown = metric.ranking ? "all" : view.name;
      const value = (row) => scoreOf(board, row.index, other, shown)?.value;
      const title = `${other.text} View: ${viewOf(board.scores, other, shown)}.`;
      return { name: other.name, metric: other, first: bestFirst(other), value, title };
    });
}

/** What the page and the downloads share: columns, and rows in groups and in the reader's order. */
function layOut(state) {
  const { board, metric, rows } = state;
  const rank = { name: "rank", first: "ascending", value: (row) => row.rank };
  const main = { name: metric.name, first: bestFirst(metric), value: (row) => row.value };
  const time = { name: "CPU time", first: "ascending", value: (row) => row.seconds };
  const beside = besideColumns(state);
  const ranked = rows.some((row) => row.rank);
  const order = sorter("sort", [rank, METHOD_COLUMN, main, ...beside, time], ranked ? main : undefined);

  function groupOf(row) {
    if (row.status !== "ok") return "Not ranked";
    if (row.value != null) return row.control ? "Controls" : "";
    const own = DATA.metrics.filter((m) =>
      Object.values(board.scores[m.name] ?? {}).some((c) => c[row.index]),
    );
    return own.length && !metric.ranking && own.every((m) => m.ranking)
      ? "Rankers"
      : `Without ${metric.name}`;
  }

  const groups = ["", "Controls", "Rankers", `Without ${metric.name}`, "Not ranked"]
    .map((title) => ({ title, rows: order.sorted(rows.filter((row) => groupOf(row) === title)) }))
    .filter((group) => group.rows.length);
  return { rank, main, time, beside, ranked, order, groups };
}

function verdict({ rows, metric }) {
  const [best] = rows;
  if (!best?.rank) return null;
  const tied = rows.filter((row) => row.tied && row !== best);
  const control = rows.find((row) => row.control && row.rank);
  const methods = rows.filter((row) => !row.control && row.rank);
  const others = rows.filter((row) => row.rank).length - 1;
  const withControl = tied.some((row) => row.control) ? ", a control among them" : "";
  const tile = (label, value, remark) =>
    html(
      "div",
      {},
      html("dt", {}, label),
      html("dd", {}, html("strong", {}, value), html("span", {}, remark)),
    );
  return html(
    "dl",
    { class: "verdict" },
    tile(`Best ${metric.name}`, score(best.value, metric), best.method),
    best.tied
      ? tile("Tied with the best", String(tied.length), `of ${plural(others, "other")}${withControl}`)
      : tile("Tied with the best", DASH, `differences in ${metric.name} are not tested here`),
    control &&
      methods.length &&
      tile(
        "Ahead of every control",
        String(methods.filter((row) => row.rank < control.rank).length),
        `of ${plural(methods.length, "method")}, before allowing for chance`,
      ),
  );
}

function boardRow(state, layout, scale, row) {
  const title = row.tied && "The best, or tied with it";
  const start = [
    html("td", { class: "rank" }, row.rank && html("span", { title }, row.rankCell)),
    methodCell(state.board, row),
  ];
  if (row.status !== "ok") {
    return html(
      "tr",
      {},
      start,
      html(
        "td",
        { class: "problem", colspan: 2 },
        html("span", { class: `tag ${row.status}` }, row.status),
        " ",
        row.reason,
      ),
      html("td", { class: "beside", colspan: layout.beside.length + 1 }),
    );
  }
  return html(
    "tr",
    { class: tone(row) },
    start,
    html("td", { class: "number main" }, score(row.value, state.metric)),
    html("td", { class: "interval" }, row.value != null && scale.bar(row)),
    layout.beside.map((column) =>
      html("td", { class: "number beside" }, score(column.value(row), column.metric)),
    ),
    html("td", { class: "number beside" }, duration(row.seconds)),
  );
}

function boardTable(state, layout) {
  const { header } = layout.order;
  const scale = state.rows.some((row) => row.value != null) && barScale(state.rows, state.metric);
  const remarks = {
    Controls: "the baselines to beat",
    Rankers: "they order sources: rank by regret to compare them",
  };
  return html(
    "table",
    { class: "board" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        layout.ranked
          ? header(layout.rank, { class: "rank", "aria-label": "rank" }, "#")
          : html("td", { class: "rank" }),
        header(METHOD_COLUMN, { class: "method" }),
        header(layout.main, { class: "number main" }),
        html(
          "th",
          { scope: "col", class: "interval" },
          html("span", { class: "unseen" }, "95% interval"),
          scale && scale.axis(),
        ),
        layout.beside.map((column) => header(column, { class: "number beside", title: column.title })),
        header(layout.time, { class: "number beside" }),
      ),
    ),
    layout.groups.map(({ title, rows }) =>
      html(
        "tbody",
        {},
        title &&
          html(
            "tr",
            { class: "group" },
            html(
              "th",
              { scope: "rowgroup", colspan: 4 },
              title,
              remarks[title] && html("span", {}, remarks[title]),
            ),
            html("td", { class: "beside", colspan: layout.beside.length + 1 }),
          ),
        rows.map((row) => boardRow(state, layout, scale, row)),
      ),
    ),
  );
}

function legend({ rows, metric }, table) {
  const control = bestControl(rows, metric);
  const item = (kind, text) => html("li", {}, html("i", { class: `key ${kind}` }), text);
  return html(
    "ul",
    { class: "legend" },
    rows.some((row) => tone(row) === "top") && item("top", "best, or tied with it (=)"),
    table.querySelector(".dot") && item("", "score and 95% interval"),
    control && item("reference", `best control: ${control.method}`),
    table.querySelector(".below, .above") && item("below", "off the scale"),
  );
}

function drawBoard(state) {
  const { board, metric, view, members } = state;
  const layout = layOut(state);
  const table = boardTable(state, layout);
  const { description, citation, facts } = board.about;
  const about = { ...facts, ...(citation && { source: citation }) };
  const term = (name, text) => html("div", {}, html("dt", {}, name), html("dd", {}, text));
  show(
    "board",
    heading(
      board.matrix,
      description || (members.length && `The mean over ${members.length} matrices.`),
      downloadButtons(state, layout),
    ),
    view.name === "paper" &&
      html("p", { class: "notice" }, html("strong", {}, "This view never ranks. "), view.text),
    verdict(state),
    scroller("Board", table),
    legend(state, table),
    html(
      "dl",
      { class: "reading" },
      term(metric.name, `${metric.text} ${directionOf(metric)}`),
      board.holdsOut && term(board.protocol, board.holdsOut),
      view.name !== "paper" && term(view.name, view.text),
    ),
    Object.keys(about).length &&
      html(
        "details",
        { class: "source", "data-key": "source" },
        html("summary", {}, `About ${board.matrix}`),
        factList(about),
      ),
  );
}
