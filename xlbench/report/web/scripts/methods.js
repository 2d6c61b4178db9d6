// What each method is and how to cite it: in a list, and in a card that its name opens.

function methodDetails({ citation, facts }) {
  return factList({ cite: citation || "No citation was given.", ...facts });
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

function methodCell({ contest }, row, table = "board") {
  const method = contest.methods.find(({ name }) => name === row.method) ?? { name: row.method, facts: {} };
  // On the board, a heading already sets apart the controls that have a score.
  const tagged = row.control && (table !== "board" || row.value == null);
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
    tagged && html("span", { class: "tag" }, "control"),
    table === "board" && row.uses.map((what) => html("span", { class: "tag", title: `Uses: ${what}` }, what)),
    row.status === "ok" && row.reason && html("span", { class: "tag" }, row.reason),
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
