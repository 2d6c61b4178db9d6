// The switches for matrix, protocol, view and metric. They are native controls, so keyboards work.

function menu(label, key, options, chosen, { resets = {}, id = key } = {}) {
  const onchange = (event) => ask({ [key]: event.target.value, ...resets });
  const option = ({ name, text = name }) => html("option", { value: name, selected: name === chosen }, text);
  const group = (label) =>
    html("optgroup", { label }, options.filter((each) => each.group === label).map(option));
  const groups = [...new Set(options.map((each) => each.group))];
  return html(
    "div",
    { class: "switch" },
    html("label", { for: `choose-${id}` }, label),
    html(
      "select",
      { id: `choose-${id}`, "data-key": id, onchange },
      groups.length > 1 ? groups.map(group) : options.map(option),
    ),
  );
}

function segments(label, key, options, chosen, resets = {}) {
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
            onchange: () => ask({ [key]: name, ...resets }),
          }),
          html("span", {}, name),
        ),
      ),
    ),
  );
}

function drawSwitches({ board, siblings, metrics, metric, views, view, limits, limit }) {
  const matrices = new Map(
    BOARDS.map(({ id, members }) => [id, { name: id, group: members ? "Suites" : "Matrices" }]),
  );
  const protocols = siblings.map((sibling) => ({ name: sibling.protocol, text: sibling.holdsOut }));
  const everyView = DATA.views
    .filter(({ name }) => Object.values(board.scores).some((byView) => name in byView))
    .map((each) => ({ ...each, disabled: !views.includes(each) }));
  show(
    "switches",
    menu("Matrix", "matrix", [...matrices.values()], board.id, { resets: { of: null } }),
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
    everyView.length && segments("View", "view", everyView, view.name, { when: null }),
  );
}

function boardLink({ id, protocol }, text, label) {
  function onclick() {
    ask({ matrix: id, protocol });
    document.getElementById("choose-matrix").focus();
    scrollTo(0, 0);
  }
  return html("button", { class: "link", "aria-label": label, onclick }, text);
}

const plainLetters = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Calls `found(matches, text)`. `matches(names)` is 2 if one was typed, 1 if a part of one was, or 0. */
function languageSearch(key, found) {
  const id = `search-${key}`;
  const input = html("input", {
    id,
    type: "search",
    "data-key": id,
    value: asked().get(key),
    placeholder: "Name or code",
  });
  function run() {
    const wanted = input.value.split(",").map(plainLetters).filter(Boolean);
    const closeness = (name) => wanted.includes(name) + wanted.some((part) => name.includes(part));
    const matches = (names) => (wanted.length ? Math.max(...names.map(plainLetters).map(closeness)) : 1);
    found(matches, wanted.length ? input.value : "");
  }
  input.addEventListener("input", () => {
    remember({ [key]: input.value || null });
    run();
    input.scrollIntoView(); // so that what is found is in view below it
  });
  return {
    run,
    field: html("div", { class: "switch" }, html("label", { for: id }, "Find a language"), input),
  };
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
