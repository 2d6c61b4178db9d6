// Methods against protocols, matrices or groups: coloured, sortable tables of one metric.

/** From -1 to 1: how much better a row's score is than its column's baseline. */
function shader(columns, rows) {
  function baselineOf({ value, metric }) {
    if (metric.name.endsWith("skill")) return 0;
    const known = (among) => among.map(value).filter((each) => each != null);
    const controls = known(rows.filter((row) => row.control));
    const all = known(rows).sort((a, b) => a - b);
    return controls.length ? Math[metric.better < 0 ? "min" : "max"](...controls) : quantile(all, 0.5);
  }
  const baselines = new Map(columns.map((column) => [column, baselineOf(column)]));
  return (column, row) => {
    const [value, baseline, metric] = [column.value(row), baselines.get(column), column.metric];
    const gain = (metric.better * (value - baseline)) / (metric.inUnits ? baseline || 1 : 1);
    return value == null ? 0 : gain / (Math.abs(gain) + 0.4);
  };
}

function tinted(strength, text) {
  const style = `--tint:var(--${strength < 0 ? "worse" : "better"});--strength:${Math.round(Math.abs(strength) * 65)}%`;
  return html("td", { style }, text);
}

function colourKey(metrics, rows, line = "column") {
  const other = `the ${line}'s ${rows.some((row) => row.control) ? "best control" : "median"}`;
  const baselines = new Map(
    metrics
      .filter(({ better }) => better)
      .map(({ name }) => [name.endsWith("skill") ? "two-way-means" : other, name]),
  );
  const text = [...baselines].map(([baseline, name], i) => (i ? `for ${name}, than ${baseline}` : baseline));
  const ramp = html("i", { class: "ramp diverging" });
  return text.length && html("p", { class: "legend" }, "worse", ramp, `better than ${text.join("; ")}`);
}

function gridTable(label, head, body, upright = false) {
  const table = html("table", { class: `grid ${upright ? "upright" : ""}` });
  return scroller(label, fill(table, {}, [html("thead", {}, html("tr", {}, head)), body]));
}

/** `columns` are {name, metric, value(row)}; `extra` rows of plain cells follow the methods. */
function grid(state, key, given, extra, upright) {
  const columns = given
    .filter((column) => state.rows.some((row) => column.value(row) != null))
    .map((column) => ({ ...column, first: bestFirst(column.metric) }));
  const order = sorter(`${key}-sort`, [METHOD_COLUMN, ...columns]);
  const rows = order.sorted(state.rows.filter((row) => columns.some((column) => column.value(row) != null)));
  const shade = shader(columns, rows);
  const head = [
    order.header(METHOD_COLUMN, { class: "method" }),
    columns.map((column) => order.header(column, { title: column.name })),
  ];
  const line = (first, cell) => html("tr", {}, first, columns.map(cell));
  const methodLine = (row) =>
    line(methodCell(state.board, row, key), (column) =>
      tinted(shade(column, row), score(column.value(row), column.metric)),
    );
  const extraLine = ([label, text]) =>
    line(html("th", { scope: "row", class: "method" }, label), (column) => html("td", {}, text(column)));
  const body = [html("tbody", {}, rows.map(methodLine)), html("tfoot", {}, extra.map(extraLine))];
  const metrics = columns.map((column) => column.metric);
  return [gridTable(`Scores by ${key}`, head, body, upright), colourKey(metrics, rows)];
}

/** A column for each of other boards, with links to them. Their best may have no row here, so it is named. */
function boardGrid(state, key, columns) {
  const valued = columns.map(({ name, board, metric = state.metric }) => ({
    name,
    board,
    metric,
    value: (row) => scoreOf(board, rowIn(board, row.method), metric, state.view.name)?.value,
  }));
  function best({ board, metric }) {
    const view = { name: viewOf(board.scores, metric, state.view.name) };
    const [first] = standing(board, metric, view, state.limit);
    return first?.rank ? [first.method, html("small", {}, score(first.value, metric))] : DASH;
  }
  const open = ({ name, board }) => boardLink(board, "open", `Open ${name}`);
  const elsewhere = columns.some(({ board }) => board.contest !== state.board.contest);
  return grid(state, key, valued, [...(elsewhere ? [["its best", best]] : []), ["full board", open]]);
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
function listColumns(board, metric, names, lists, unit = 1) {
  const byMethod = new Map(board.rows.map((row, index) => [row.method, lists[index]]));
  return names.map((name, position) => ({
    name,
    metric,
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
  const columns = listColumns(state.detail, metric, groups.names, groups.scores[metric.name]);
  show(
    "groups",
    heading(
      "By held-out group",
      `Each group's ${metric.name} over all its predictions. One large group can carry a pooled score; macro-${metric.name} counts each once.`,
      memberMenu(state, "groups-of"),
    ),
    grid(state, "group", columns, extra, columns.length > 12),
  );
}
