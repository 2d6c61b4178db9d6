// The URL's hash holds what the reader asked for. `choose` turns it into something that exists.

const asked = () => new URLSearchParams(location.hash.slice(1));

let byKeyboard = false;
addEventListener("keydown", () => (byKeyboard = true), true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

/** Changes the hash. A null value removes its key. Keystrokes on one switch make one step of history. */
function remember(changes) {
  const hash = asked();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) hash.delete(key);
    else hash.set(key, value);
  }
  const [key] = Object.keys(changes);
  history[byKeyboard && history.state === key ? "replaceState" : "pushState"](key, "", `#${hash}`);
}

function ask(changes) {
  remember(changes);
  draw();
}

/** The item whose name was asked for under `key`; or else the `usual` one, or the first. */
function pick(items, key, nameOf = (item) => item.name, usual = DATA.opening[key]) {
  const named = (name) => items.find((item) => nameOf(item) === name);
  return named(asked().get(key)) ?? named(usual) ?? items[0];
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

/** The rows within a limit, ranked among themselves. What a method that was not re-run uses is unknown. */
function standing(board, metric, view, { name }) {
  const allowed = (row) => !notRerun(row) && row.uses.every((each) => name.split(",").includes(each));
  const rows = board.rows
    .map((row, index) => ({ ...row, index, ...scoreOf(board, index, metric, view.name) }))
    .filter((row) => name === "any" || allowed(row));
  const ranked = rows.filter((row) => row.rank);
  // Ties hold against the best of all. Without it, those of the limit's own best take their place.
  const ties = ranked.some((row) => row.rank === 1)
    ? ranked.map((row) => row.tied)
    : ranked.map((row) => board.tiesWithin[name]?.[metric.name]?.[view.name]?.includes(row.index) ?? null);
  const mark = ties.filter(Boolean).length > 1 ? "=" : "";
  const ranks = ranked.map((row) => 1 + ranked.filter((other) => other.rank < row.rank).length);
  ranked.forEach((row, i) =>
    Object.assign(row, { rank: ranks[i], tied: ties[i], rankCell: `${ranks[i]}${ties[i] ? mark : ""}` }),
  );
  // The paper view must not rank even by its order, so it keeps that of the view `all`.
  const rankIn = (row, metric) => scoreOf(board, row.index, metric, "all")?.rank ?? board.rows.length + 1;
  const place = (row) => row.rank ?? rankIn(row, metric);
  const regret = (row) => rankIn(row, METRICS.get("regret")); // all that rankers have
  return rows.sort((a, b) => place(a) - place(b) || regret(a) - regret(b));
}

/** A sentence for each thing that the hash asks for and the page lacks. */
function unmet({ board, metric, view, limit }) {
  const shown = { matrix: board.id, protocol: board.protocol, metric: metric.name, uses: limit.name };
  if (!hasOneView(metric)) shown.view = view.name;
  return Object.entries(shown)
    .map(([key, name]) => [key, name, asked().get(key) ?? name])
    .filter(([key, name, wanted]) => wanted !== name && !(key === "matrix" && wanted === board.fullId))
    .map(([key, name, wanted]) => `There is no result for ${key} “${wanted}” here, so this is ${name}. `);
}

function choose() {
  const named = BOARDS.find((each) => each.fullId === asked().get("matrix"));
  const { id } = named ?? pick(BOARDS, "matrix", (board) => board.id);
  const siblings = BOARDS.filter((board) => board.id === id);
  const board = pick(siblings, "protocol", (board) => board.protocol, named?.protocol);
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
  const rows = standing(board, metric, view, limit);
  // On a suite's page, languages and heatmaps are those of one of its matrices.
  const detail = pick(members, "of", (member) => member.matrix) ?? board;
  return { board, siblings, metrics, metric, views, view, members, rows, detail, limits, limit };
}
