// The board: a row a method, with the chosen metric, its interval and the usual scores beside it.

const tone = (row) => (row.control ? "control" : row.tied ? "top" : "");

function besideColumns({ board, metric, view }) {
  const others = DATA.beside.map((name) => METRICS.get(name));
  const ranking = DATA.metrics.filter((each) => each.ranking);
  return (metric.ranking ? [...ranking, others[0]] : others)
    .filter((other) => other !== metric && other.name in board.scores)
    .map((other) => {
      const value = (row) => scoreOf(board, row.index, other, view.name)?.value;
      const title = `${other.text} ${directionOf(other)} View: ${viewOf(board.scores, other, view.name)}.`;
      return { name: other.name, metric: other, first: bestFirst(other), value, title };
    });
}

/** What the page and the downloads share: columns, and rows in groups and in the reader's order. */
function layOut(state) {
  const { board, metric, rows } = state;
  const rank = { name: "rank", first: "ascending", value: (row) => row.rank };
  const main = { name: metric.name, first: bestFirst(metric), value: (row) => row.value };
  const time = { name: "CPU time", first: "ascending", value: (row) => row.seconds };
  const author = { name: "author", first: "ascending", value: (row) => aboutMethod(board, row).facts.author };
  const beside = besideColumns(state);
  const further = [
    ...beside.map((column) => ({ ...column, text: (value) => score(value, column.metric) })),
    { ...time, text: duration },
    ...(rows.some(author.value) ? [{ ...author, text: String }] : []),
  ];
  const ranked = rows.some((row) => row.rank);
  const order = sorter("sort", [rank, METHOD_COLUMN, main, ...further], ranked ? main : undefined);

  function groupOf(row) {
    if (row.status !== "ok") return "Not ranked";
    if (row.value != null) return "";
    const own = DATA.metrics.filter((m) =>
      Object.keys(board.scores[m.name] ?? {}).some((view) => scoreOf(board, row.index, m, view)),
    );
    return own.length && !metric.ranking && own.every((m) => m.ranking)
      ? "Rankers"
      : `Without ${metric.name}`;
  }

  const groups = ["", "Rankers", `Without ${metric.name}`, "Not ranked"]
    .map((title) => ({ title, rows: order.sorted(rows.filter((row) => groupOf(row) === title)) }))
    .filter((group) => group.rows.length);
  return { rank, main, author, beside, further, ranked, order, groups };
}

/** A phone hides the further columns, but for the one that the board is sorted by. */
const furtherClass = ({ order }, column) =>
  `${column.name === "author" ? "author" : "number"} ${column === order.column ? "sorted" : "beside"}`;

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
      html("td", { class: "beside", colspan: layout.further.length }),
    );
  }
  return html(
    "tr",
    { class: tone(row) },
    start,
    html(
      "td",
      { class: "number main" },
      html("b", {}, score(row.value, state.metric)),
      html("small", {}, row.value != null && intervalText(row, state.metric)),
    ),
    html("td", { class: "interval" }, row.value != null && scale.bar(row)),
    layout.further.map((column) =>
      html("td", { class: furtherClass(layout, column) }, column.text(column.value(row))),
    ),
  );
}

function boardTable(state, layout) {
  const { header } = layout.order;
  const scale = state.rows.some((row) => row.value != null) && barScale(state.rows, state.metric);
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
        layout.further.map((column) =>
          header(column, { class: furtherClass(layout, column), title: column.title }),
        ),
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
              title === "Rankers" && html("span", {}, "they order sources: rank by regret to compare them"),
            ),
            html("td", { class: "beside", colspan: layout.further.length }),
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
    rows.some((row) => row.control) && item("control", "control: a baseline to beat"),
    control && item("reference", `best control: ${control.method}`),
    table.querySelector(".below, .above") && item("below", "off the scale"),
    Object.entries(DATA.uses)
      .filter(([use]) => rows.some((row) => row.uses.includes(use)))
      .map(([use, text]) => html("li", {}, html("span", { class: "tag uses" }, use), text)),
  );
}

function drawBoard(state) {
  const { board, view, members } = state;
  const layout = layOut(state);
  const table = boardTable(state, layout);
  const { description, citation, facts } = board.about;
  const about = { ...facts, ...(citation && { source: citation }) };
  const lacking = unmet(state);
  show(
    "board",
    heading(board.id, [
      description.replace(/[^.]$/, "$&.") || (members.length && `The mean over ${members.length} matrices.`),
      facts.measures && ` Its scores: ${facts.measures}.`,
    ]),
    lacking.length && html("p", { class: "notice" }, lacking),
    view.name === "paper" &&
      html("p", { class: "notice" }, html("strong", {}, "This view never ranks. "), view.text),
    summary(state),
    scroller("Board", table),
    html(
      "div",
      { class: "under" },
      legend(state, table),
      html("div", { class: "tools" }, downloadButtons(state, layout)),
    ),
    Object.keys(about).length &&
      html(
        "details",
        { class: "source", "data-key": "source" },
        html("summary", {}, `About ${board.matrix}`),
        factList(about),
        bibtexBlock(board.about.bibtex),
      ),
  );
}
