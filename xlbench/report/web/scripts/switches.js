// The switches for matrix, protocol, view and metric. They are native controls, so keyboards work.

function menu(label, key, options, chosen, { resets = {}, id = key } = {}) {
  const onchange = (event) => ask({ [key]: event.target.value, ...resets });
  return html(
    "div",
    { class: "switch" },
    html("label", { for: `choose-${id}` }, label),
    html(
      "select",
      { id: `choose-${id}`, "data-key": id, onchange },
      options.map(({ name, text = name }) =>
        html("option", { value: name, selected: name === chosen }, text),
      ),
    ),
  );
}

function segments(label, key, options, chosen) {
  return html(
    "div",
    { class: "switch wide", role: "radiogroup", "aria-label": label },
    html("span", {}, label),
    html(
      "div",
      { class: "segments" },
      options.map(({ name, text, disabled }) =>
        html(
          "label",
          { title: text },
          html("input", {
            type: "radio",
            name: key,
            value: name,
            checked: name === chosen,
            disabled,
            "data-key": `${key} ${name}`,
            onchange: () => ask({ [key]: name }),
          }),
          html("span", {}, name),
        ),
      ),
    ),
  );
}

function drawSwitches({ board, siblings, metrics, metric, views, view, limits, limit }) {
  const matrices = new Map(BOARDS.map((b) => [b.id, b.members ? `${b.id} (suite)` : b.id]));
  const protocols = siblings.map((sibling) => ({ name: sibling.protocol, text: sibling.holdsOut }));
  const everyView = DATA.views
    .filter(({ name }) => Object.values(board.scores).some((byView) => name in byView))
    .map((each) => ({ ...each, disabled: !views.includes(each) }));
  show(
    "switches",
    menu(
      "Matrix",
      "matrix",
      [...matrices].map(([name, text]) => ({ name, text })),
      board.id,
    ),
    metrics.length &&
      menu(
        "Metric",
        "metric",
        metrics.map(({ name }) => ({ name })),
        metric.name,
        { resets: { sort: null } },
      ),
    limits.length > 1 && menu("Uses", "uses", limits, limit.name),
    segments("Protocol", "protocol", protocols, board.protocol),
    everyView.length && segments("View", "view", everyView, view.name),
  );
}

function memberMenu({ members, detail }, id) {
  return (
    members.length &&
    menu(
      "On",
      "of",
      members.map(({ matrix }) => ({ name: matrix })),
      detail.matrix,
      { id },
    )
  );
}
