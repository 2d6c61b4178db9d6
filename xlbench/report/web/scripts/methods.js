// What each method is and how to cite it: in a list, and in a card that its name opens.

const bibtexBlock = (text) => text && html("pre", {}, text);

function methodDetails({ citation, facts, bibtex }) {
  return [
    factList({
      cite: citation || "It has no citation of its own. For a built-in method, cite xlbench.",
      ...facts,
    }),
    bibtexBlock(bibtex),
  ];
}

function tagsOf(row) {
  return present([
    row.control && { kind: "control", text: "control" },
    row.developedOn && { kind: "caveat", text: `developed on ${row.developedOn}` },
    notRerun(row) && { kind: "caveat", text: row.reason },
    row.uses.map((text) => ({ kind: "uses", text, title: DATA.uses[text] })),
  ]);
}

function openCard(method) {
  const card = document.getElementById("card");
  card.replaceChildren(
    html(
      "div",
      {},
      html(
        "div",
        { class: "heading" },
        html("h2", { id: "card-title" }, method.name),
        html("button", { class: "button", onclick: () => card.close() }, "Close"),
      ),
      html("p", {}, method.description),
      methodDetails(method),
    ),
  );
  card.onclick = (event) => event.target === card && card.close();
  card.showModal();
}

function methodCell(board, row, table = "board") {
  const method = aboutMethod(board, row);
  const tags = tagsOf(row).filter(({ kind }) => table === "board" || kind === "control" || notRerun(row));
  return html(
    "th",
    { scope: "row", class: "method" },
    html(
      "button",
      {
        title: method.description,
        "aria-haspopup": "dialog",
        "data-key": `${table} row ${row.method}`,
        onclick: () => openCard(method),
      },
      row.method,
    ),
    tags.map(({ kind, text, title }) => [" ", html("span", { class: `tag ${kind}`, title }, text)]),
  );
}

function drawMethods({ board }) {
  const { methods } = board.contest;
  show(
    "methods",
    methods.length && [
      heading("Methods", "Open one for its citation, features and settings."),
      html(
        "div",
        { class: "method-list" },
        methods.map((method) =>
          html(
            "details",
            { "data-key": `about ${method.name}` },
            html("summary", {}, html("strong", {}, method.name), html("span", {}, method.description)),
            methodDetails(method),
          ),
        ),
      ),
    ],
  );
}
