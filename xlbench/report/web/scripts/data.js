// The boards and their scores, as Python wrote them into the page.

const DATA = JSON.parse(document.getElementById("data").textContent);
const METRICS = new Map(DATA.metrics.map((metric) => [metric.name, metric]));
const BOARDS = namedBoards(DATA.contests);

/** A matrix may be on several benchmarks. The main one, or else the largest, keeps its plain name in links. */
function namedBoards([main, ...others]) {
  const contests = main ? [main, ...others.sort((a, b) => b.methods.length - a.methods.length)] : [];
  const boards = [];
  for (const contest of contests) {
    const clashes = ({ matrix, protocol }) =>
      boards.some((other) => other.id === matrix && other.protocol === protocol);
    const taken = new Set(contest.boards.filter(clashes).map((board) => board.matrix));
    for (const board of contest.boards) {
      const fullId = contest.suite ? `${contest.suite}/${board.matrix}` : `${board.matrix}/alone`;
      boards.push({ ...board, contest, fullId, id: taken.has(board.matrix) ? fullId : board.matrix });
    }
  }
  return boards;
}

const UNPACKED = new Map();

/** A table of numbers, from text with a semicolon between rows and a comma between cells. */
function unpacked(text) {
  const cells = (row) => row.split(",").map((cell) => (cell ? Number(cell) : null));
  if (!UNPACKED.has(text)) UNPACKED.set(text, text.split(";").map(cells));
  return UNPACKED.get(text);
}

const hasOneView = (metric) => metric.ranking || metric.pooled !== metric.name;

/** Some metrics exist in one view only, which then stands in for the others. */
function viewOf(scores, metric, view) {
  const views = scores[metric.name] ?? {};
  return view in views || !hasOneView(metric) ? view : Object.keys(views)[0];
}

function scoreOf(board, row, metric, view) {
  const table = board.scores[metric.name]?.[viewOf(board.scores, metric, view)];
  const [value, low, high, rank, tied] = (table && unpacked(table)[row]) || [];
  return value == null ? null : { value, low, high, rank, tied: tied == null ? null : Boolean(tied) };
}

const rowIn = (board, method) => board.rows.findIndex((row) => row.method === method);
const notRerun = (row) => row.status === "ok" && row.reason;

const aboutMethod = ({ contest }, row) =>
  contest.methods.find(({ name }) => name === row.method) ?? { name: row.method, facts: {} };
