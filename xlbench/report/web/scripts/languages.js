// Each language's scores: a row a language and a column a method, to sort and search.

const FIRST_LANGUAGES = 120; // drawing hundreds of rows would slow every switch

function languageTable(state, metric, languages, complete) {
  const methods = state.rows.filter((row) => languages.some((each) => each.value(row) != null));
  const name = { name: "language", first: "ascending", value: (language) => language.name };
  const columns = methods.map((row) => ({
    name: row.method,
    first: bestFirst(metric),
    value: (language) => language.value(row),
  }));
  const order = sorter("language-sort", [name, ...columns], name);
  const shade = shader(languages, methods);
  const { keys } = state.detail.languages;
  const body = html("tbody");
  const foot = html("p", { class: "legend", role: "status" });

  function list(matches) {
    const found = order.sorted(languages).filter(({ name, position }) => matches([name, keys[position]]));
    const shown = complete ? found : found.slice(0, FIRST_LANGUAGES);
    body.replaceChildren(
      ...shown.map((language) =>
        html(
          "tr",
          {},
          html("th", { scope: "row", class: "method" }, language.name),
          methods.map((row) => tinted(shade(language, row), score(language.value(row), metric, 2))),
        ),
      ),
    );
    foot.replaceChildren(`${shown.length} of ${plural(languages.length, "language")}.`);
    if (shown.length < found.length)
      foot.append(html("button", { class: "link", onclick: () => ask({ languages: "all" }) }, "Show all"));
  }

  const head = [order.header(name, { class: "method" }), columns.map((column) => order.header(column))];
  const table = gridTable("Scores by language", head, body, true);
  return { list, parts: [table, foot, colourKey([metric], methods, "row")] };
}

function drawLanguages(state) {
  const { languages, matrix } = state.detail;
  if (!languages)
    return show(
      "languages",
      state.members.length > 1 &&
        heading("By language", `${matrix} has no scores.`, memberMenu(state, "languages-of")),
    );
  const metric = [METRICS.get(state.metric.pooled), ...DATA.metrics].find(
    ({ name }) => name in languages.scores,
  );
  const views = languages.scores[metric.name];
  const view = state.view.name in views ? state.view.name : Object.keys(views)[0];
  const all = listColumns(state.detail, metric, languages.names, unpacked(views[view]), 100);
  const scored = all.filter((language) => state.rows.some((row) => language.value(row) != null));
  const { list, parts } = languageTable(state, metric, scored, asked().get("languages") === "all");
  const search = languageSearch("language", list);
  show(
    "languages",
    heading(
      "By language",
      `Each language's own ${metric.name}, in the view ${view}. ${directionOf(metric)} Varieties that are held out together share a row.`,
      memberMenu(state, "languages-of"),
      search.field,
    ),
    parts,
  );
  search.run();
}
