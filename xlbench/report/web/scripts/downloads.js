// The board, as it is sorted on the page, as CSV or LaTeX; and its bibliography.

const FORMULA_START = new RegExp(DATA.formulaStart);

function csvCell(cell) {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = cell.replace(FORMULA_START, "'");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function boardCsv({ board, metric, view }, { groups, beside, author }) {
  const header = [
    "matrix",
    "protocol",
    "view",
    "rank",
    "tied",
    "method",
    "control",
    metric.name,
    "low",
    "high",
    ...beside.map((column) => column.name),
    "cpu_seconds",
    "status",
    "reason",
    "uses",
    "developed_on",
    "author",
  ];
  const lines = groups
    .flatMap((group) => group.rows)
    .map((row) => [
      board.matrix,
      board.protocol,
      view.name,
      row.rank,
      row.rank && row.tied,
      row.method,
      row.control,
      row.value,
      row.low,
      row.high,
      ...beside.map((column) => column.value(row)),
      row.seconds,
      row.status,
      row.reason,
      row.uses.join(" "),
      row.developedOn,
      author.value(row),
    ]);
  return [header, ...lines].map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

const latexText = (text) =>
  [...text.normalize("NFC").replace(/[\x00-\x1f\x7f-\x9f]+/g, " ")]
    .map((character) => DATA.latex[character] ?? character)
    .join("");

function boardLatex({ board, metric, view, limit }, { groups, beside }) {
  const number = (value, of) => (value == null ? "--" : `$${digits(value, of)}$`);
  const line = (cells) => `${cells.join(" & ")} \\\\`;
  function name(row, group) {
    const labels = present([group === "Rankers" && "ranker", tagsOf(row).map(({ text }) => text)]);
    return labels.length ? `${row.method} (${labels.join(", ")})` : row.method;
  }
  const body = (row, group) =>
    line([
      row.rankCell ?? "--",
      latexText(name(row, group)),
      row.status === "ok" ? number(row.value, metric) : row.status,
      row.low == null ? "--" : `[${number(row.low, metric)}, ${number(row.high, metric)}]`,
      ...beside.map((column) => number(column.value(row), column.metric)),
    ]);
  const what = `${board.matrix}: ${metric.name} under ${board.protocol}, view ${view.name}, of methods that use ${limit.text}`;
  return [
    `% ${latexText(what)}. =: tied with the best. Needs the booktabs package.`,
    DATA.shrink[0],
    `\\begin{tabular}{rlrc${"r".repeat(beside.length)}}`,
    "\\toprule",
    line(
      ["rank", "method", metric.name, "95% interval", ...beside.map((column) => column.name)].map(latexText),
    ),
    ...groups.flatMap(({ title, rows }) => ["\\midrule", ...rows.map((row) => body(row, title))]),
    "\\bottomrule",
    `\\end{tabular}${DATA.shrink[1]}\n`,
  ].join("\n");
}

function downloadButtons(state, layout) {
  const stem = ["xlbench", state.board.matrix, state.board.protocol, state.view.name, state.metric.name]
    .join("-")
    .replace(/[^\p{L}\p{N}-]+/gu, "_");
  const button = (label, suffix, type, write) => {
    function onclick() {
      const href = URL.createObjectURL(new Blob([write(state, layout)], { type: `${type};charset=utf-8` }));
      html("a", { href, download: `${stem}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
    return html(
      "button",
      { class: "button download", "aria-label": `Download ${label}`, "data-key": label, onclick },
      label,
    );
  };
  return [
    button("CSV", "csv", "text/csv", boardCsv),
    button("LaTeX", "tex", "application/x-tex", boardLatex),
    button("BibTeX", "bib", "application/x-bibtex", ({ board }) => board.contest.bibtex),
  ];
}
