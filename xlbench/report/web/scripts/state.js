// The URL's hash holds what the reader asked for. `choose` turns it into something that exists.

const DATA = JSON.parse(document.getElementById("data").textContent);
const METRICS = new Map(DATA.metrics.map((metric) => [metric.name, metric]));
const BOARDS = DATA.contests.flatMap((contest) =>
  contest.boards.map((board) => ({ ...board, contest, id: idOf(board.matrix, contest) })),
);

/** A matrix that is on several benchmarks has a board in each, and the suite's name tells them apart. */
function idOf(matrix, contest) {
  const shared = DATA.contests.some(
    (other) => other !== contest && other.boards.some((b) => b.matrix === matrix),
  );
  return shared && contest.suite ? `${contest.suite}/${matrix}` : matrix;
}

const asked = () => new URLSearchParams(location.hash.slice(1));

/** Changes the hash and redraws. A null value removes its key. */
function ask(changes) {
  const hash = asked();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) hash.delete(key);
    else hash.set(key, value);
  }
  history.pushState(null, "", `#${hash}`);
  draw();
}

/** The item whose name was asked for under `key`, or else the first. */
function pick(items, key, nameOf = (item) => item.name) {
  const name = asked().get(key);
  return items.find((item) => nameOf(item) === name) ?? items[0];
}

/** Some metrics exist in one view only, which then stands in for the others. */
function viewOf(scores, metric, view) {
  const views = scores[metric.name] ?? {};
  return view in views
    ? view
    : metric.ranking || metric.pooled !== metric.name
      ? Object.keys(views)[0]
      : view;
}

const cellsOf = (scores, metric, view) => scores[metric.name]?.[viewOf(scores, metric, view)];

function scoreOf(board, row, metric, view) {
  const cell = cellsOf(board.scores, metric, view)?.[row];
  if (!cell) return null;
  const [value, low, high, rank, tied, rankCell] = cell;
  return { value, low, high, rank, rankCell, tied: tied == null ? null : Boolean(tied) };
}

/** Anything, then each set of things that some method on the board uses. */
function limitsOf(board) {
  const names = [...new Set(board.rows.map((row) => row.uses.join(",")))].sort();
  const each = names.map((name) => ({
    name: name || "none",
    text: name ? `at most ${name.replaceAll(",", ", ")}` : "public facts and text only",
  }));
  return [{ name: "any", text: "anything" }, ...(names.length > 1 ? each : [])];
}

/** The rows within a limit, ranked among themselves. Ties were tested against the best of all. */
function limited(rows, { name }) {
  if (name === "any") return rows;
  const kept = rows.filter((row) => row.uses.every((each) => name.split(",").includes(each)));
  const tested = kept.some((row) => row.rank === 1);
  const ties = tested && kept.filter((row) => row.tied).length > 1;
  return kept.map((row) => {
    if (!row.rank) return row;
    const rank = 1 + kept.filter((other) => other.rank && other.rank < row.rank).length;
    return { ...row, rank, tied: tested ? row.tied : null, rankCell: `${rank}${ties && row.tied ? "=" : ""}` };
  });
}

function choose() {
  const { id } = pick(BOARDS, "matrix", (board) => board.id);
  const siblings = BOARDS.filter((board) => board.id === id);
  const board = pick(siblings, "protocol", (board) => board.protocol);
  const metrics = DATA.metrics.filter((metric) => metric.name in board.scores);
  const metric = pick(metrics, "metric") ?? DATA.metrics[0];
  const views = DATA.views.filter((view) => view.name in (board.scores[metric.name] ?? {}));
  const view = pick(views, "view") ?? DATA.views[0];

  const members = (board.members ?? [])
    .map(([matrix, protocol]) =>
      BOARDS.find((b) => b.contest === board.contest && b.matrix === matrix && b.protocol === protocol),
    )
    .filter(Boolean);
  const limits = limitsOf(board);
  const limit = pick(limits, "uses");
  const rows = limited(
    board.rows.map((row, index) => ({ ...row, index, ...scoreOf(board, index, metric, view.name) })),
    limit,
  );
  // The paper view must not rank even by its order, so it keeps that of the view `all`.
  const place = (row) => row.rank ?? scoreOf(board, row.index, metric, "all")?.rank ?? rows.length + 1;
  rows.sort((a, b) => place(a) - place(b));
  // On a suite's page, languages and heatmaps are those of one of its matrices.
  const detail = pick(members, "of", (member) => member.matrix) ?? board;
  return { board, siblings, metrics, metric, views, view, members, rows, detail, limits, limit };
}

const rowIn = (board, method) => board.rows.findIndex((row) => row.method === method);
