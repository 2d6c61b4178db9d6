// Methods against matrices, groups or languages: coloured, sortable tables of one metric.

/** From -1 to 1: how much better a score is than its column's baseline. */
function shader(columns, rows, metric) {
  const known = (column, among) => among.map(column.value).filter((value) => value != null);
  const baselines = new Map(
    columns.map((column) => {
      if (metric.name.endsWith("skill")) return [column, 0];
      const controls = known(
        column,
        rows.filter((row) => row.control),
      );
      const all = known(column, rows).sort((a, b) => a - b);
      return [
        column,
        controls.length ? Math[metric.better < 0 ? "min" : "max"](...controls) : quantile(all, 0.5),
      ];
    }),
  );
  return (column, value) => {
    const baseline = baselines.get(column);
    const gain = (metric.better * (value - baseline)) / (metric.inUnits ? baseline || 1 : 1);
    return gain / (Math.abs(gain) + 0.4);
  };
}

function colourKey(metric, rows) {
  if (!metric.better) return null;
  const baseline = metric.name.endsWith("skill")
    ? "two-way-means"
    : rows.some((row) => row.control)
      ? "the column's best control"
      : "the column's median";
  return html(
    "p",
    { class: "legend" },
    "worse",
    html("i", { class: "ramp diverging" }),
    `better than ${baseline}`,
  );
}

/** `columns` are {name, value(row)}; `extra` rows of plain cells follow the methods. */
function grid(state, key, metric, given, { upright = false, extra = [], decimals = 3 } = {}) {
  const columns = given
    .filter((column) => state.rows.some((row) => column.value(row) != null))
    .map((column) => ({ ...column, first: bestFirst(metric) }));
  const order = sorter(`${key}-sort`, [METHOD_COLUMN, ...columns]);
  const rows = order.sorted(state.rows.filter((row) => columns.some((column) => column.value(row) != null)));
  const shade = shader(columns, rows, metric);

  function cell(column, row) {
    const value = column.value(row);
    const strength = value == null ? 0 : shade(column, value);
    const style = `--tint:var(--${strength < 0 ? "worse" : "better"});--strength:${Math.round(Math.abs(strength) * 65)}%`;
    return html("td", { style }, score(value, metric, decimals));
  }

  return [
    scroller(
      `Scores by ${key}`,
      html(
        "table",
        { class: `grid ${upright ? "upright" : ""}` },
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            order.header(METHOD_COLUMN, { class: "method" }),
            columns.map((column) => order.header(column, { title: column.name })),
          ),
        ),
        html(
          "tbody",
          {},
          rows.map((row) =>
            html(
              "tr",
              {},
              methodCell(state.board, row, key),
              columns.map((column) => cell(column, row)),
            ),
          ),
        ),
        html(
          "tfoot",
          {},
          extra.map(([label, text]) =>
            html(
              "tr",
              {},
              html("th", { scope: "row", class: "method" }, label),
              columns.map((column) => html("td", {}, text(column))),
            ),
          ),
        ),
      ),
    ),
    colourKey(metric, rows),
  ];
}

function drawMatrices(state) {
  const { members, metric, view } = state;
  if (!members.length || !state.metrics.length) return show("matrices");
  const columns = members.map((member) => ({
    name: member.matrix,
    id: member.id,
    value: (row) => scoreOf(member, rowIn(member, row.method), metric, view.name)?.value,
  }));
  const open = ({ name, id }) =>
    html("button", { class: "link", "aria-label": `Open ${name}`, onclick: () => openMatrix(id) }, "open");
  show(
    "matrices",
    heading("By matrix", `The suite's ${metric.name} is the mean of these.`),
    grid(state, "matrix", metric, columns, { extra: [["full board", open]] }),
  );
}

function openMatrix(matrix) {
  ask({ matrix });
  document.getElementById("choose-matrix").focus();
  scrollTo(0, 0);
}

/** Columns for names[i], from lists that follow the rows of `board`. */
function listColumns(board, names, lists, unit = 1) {
  const byMethod = new Map(board.rows.map((row, index) => [row.method, lists[index]]));
  return names.map((name, position) => ({
    name,
    position,
    value(row) {
      const value = byMethod.get(row.method)?.[position];
      return value == null ? null : value / unit;
    },
  }));
}

function drawGroups(state) {
  const { groups } = state.detail;
  if (!groups) return show("groups");
  const metric = METRICS.get(state.metric.pooled in groups.scores ? state.metric.pooled : "skill");
  const extra = (groups.sizes ? ["languages", "training pairs", "test pairs"] : []).map((label, i) => [
    label,
    ({ position }) => groups.sizes[position][i].toLocaleString("en"),
  ]);
  show(
    "groups",
    heading(
      "By held-out group",
      `Each group's ${metric.name} over all its predictions. One large group can carry a pooled score; macro-${metric.name} counts each once.`,
      memberMenu(state, "groups-of"),
    ),
    grid(state, "group", metric, listColumns(state.detail, groups.names, groups.scores[metric.name]), {
      extra,
      upright: groups.names.length > 12,
    }),
  );
}

function drawLanguages(state) {
  const { languages } = state.detail;
  if (!languages)
    return show(
      "languages",
      state.members.length > 1 &&
        heading("By language", `${state.detail.matrix} has no scores.`, memberMenu(state, "languages-of")),
    );
  const metric = [METRICS.get(state.metric.pooled), ...DATA.metrics].find(
    ({ name }) => name in languages.scores,
  );
  const views = languages.scores[metric.name];
  const view = state.view.name in views ? state.view.name : Object.keys(views)[0];
  show(
    "languages",
    heading(
      "By language",
      `Each language's own ${metric.name}, in the view ${view}. Select a language to sort by it.`,
      memberMenu(state, "languages-of"),
    ),
    grid(state, "language", metric, listColumns(state.detail, languages.names, views[view], 100), {
      upright: true,
      decimals: 2,
    }),
  );
}
