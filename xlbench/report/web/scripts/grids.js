// Methods against protocols, matrices or groups: coloured, sortable tables of one metric.

/** From -1 to 1: how much better a row's score is than its column's baseline. */
function shader(columns, rows, usual) {
  function baselineOf({ value, metric = usual }) {
    if (metric.name.endsWith("skill")) return 0;
    const known = (among) => among.map(value).filter((each) => each != null);
    const controls = known(rows.filter((row) => row.control));
    const all = known(rows).sort((a, b) => a - b);
    return controls.length ? Math[metric.better < 0 ? "min" : "max"](...controls) : quantile(all, 0.5);
  }
  const baselines = new Map(columns.map((column) => [column, baselineOf(column)]));
  return (column, row) => {
    const [value, baseline, metric] = [column.value(row), baselines.get(column), column.metric ?? usual];
    const gain = (metric.better * (value - baseline)) / (metric.inUnits ? baseline || 1 : 1);
    return value == null ? 0 : gain / (Math.abs(gain) + 0.4);
  };
}

function tinted(strength, text) {
  const style = `--tint:var(--${strength < 0 ? "worse" : "better"});--strength:${Math.round(Math.abs(strength) * 65)}%`;
  return html("td", { style }, text);
}

function colourKey(metric, rows, line = "column") {
  if (!metric.better) return null;
  const baseline = metric.name.endsWith("skill")
    ? "two-way-means"
    : rows.some((row) => row.control)
      ? `the ${line}'s best control`
      : `the ${line}'s median`;
  return html(
    "p",
    { class: "legend" },
    "worse",
    html("i", { class: "ramp diverging" }),
    `better than ${baseline}`,
  );
}

/** `columns` are {name, value(row)}, with a `metric` if it is another; `extra` rows of plain cells follow the methods. */
function grid(state, key, metric, given, { upright = false, extra = [] } = {}) {
  const columns = given
    .filter((column) => state.rows.some((row) => column.value(row) != null))
    .map((column) => ({ ...column, first: bestFirst(column.metric ?? metric) }));
  const order = sorter(`${key}-sort`, [METHOD_COLUMN, ...columns]);
  const rows = order.sorted(state.rows.filter((row) => columns.some((column) => column.value(row) != null)));
  const shade = shader(columns, rows, metric);
  const cell = (column, row) => tinted(shade(column, row), score(column.value(row), column.metric ?? metric));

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

/** A column for each of other boards, with links to them. */
function boardGrid(state, key, columns) {
  const valued = columns.map(({ name, board, metric = state.metric }) => ({
    name,
    board,
    metric,
    value: (row) => scoreOf(board, rowIn(board, row.method), metric, state.view.name)?.value,
  }));
  const open = ({ name, board }) => boardLink(board, "open", `Open ${name}`);
  return grid(state, key, state.metric, valued, { extra: [["full board", open]] });
}

/** The protocols of this matrix or suite; beside a suite, the other suites too. */
function drawProtocols(state) {
  const { board, siblings, metric } = state;
  const suites = BOARDS.filter((other) => board.members && other.members && other.id !== board.id);
  const columns = [...siblings, ...suites].map((other) => {
    const own = [metric, METRICS.get("regret")].find(({ name }) => name in other.scores) ?? metric;
    const name = [...new Set([other.id === board.id ? other.protocol : other.id, other.protocol])].join(", ");
    return { board: other, metric: own, name: own === metric ? name : `${name}: ${own.name}` };
  });
  const usable = columns.filter((column) => column.metric === metric || !column.board.scores.skill);
  if (usable.length < 2 || !state.metrics.length) return show("protocols");
  const ranksOnly = usable.some((column) => column.metric !== metric);
  show(
    "protocols",
    heading("Side by side", [
      `Each method's ${metric.name} under each protocol${suites.length ? ", and on the other suites" : ""}. ${directionOf(metric)}`,
      ranksOnly && " Where sources are only ranked, the column has regret: lower is better.",
    ]),
    boardGrid(state, "protocol", usable),
  );
}

function drawMatrices(state) {
  const { members, metric } = state;
  if (!members.length || !state.metrics.length) return show("matrices");
  const columns = members.map((board) => ({ name: board.matrix, board }));
  show(
    "matrices",
    heading("By matrix", `The suite's ${metric.name} is the mean of these.`),
    boardGrid(state, "matrix", columns),
  );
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
