// What each feature provider is worth: the paired gains that `xlbench ablate` measured.

function gainCell({ value, low, high, verdict } = {}, metric) {
  if (value == null) return html("td", {}, DASH);
  return tinted({ helps: 0.5, hurts: -0.5 }[verdict] ?? 0, [
    html("b", {}, `${value > 0 ? "+" : ""}${score(value, metric)}`),
    ` ${verdict}`,
    html("small", {}, intervalText({ low, high }, metric)),
  ]);
}

function drawWorth(state) {
  const { worth } = DATA;
  const own = worth?.boards.filter(({ matrix }) => matrix === state.board.matrix) ?? [];
  if (!own.length) return show("worth");
  const { matrix, protocol, gains } = own.find((each) => each.protocol === state.board.protocol) ?? own[0];
  const metric = [state.metric, ...DATA.metrics].find(({ name }) => name in gains);
  const columns = ["alone", "added"].map((name) => ({
    name,
    first: "descending",
    value: (row) => row[name]?.value,
  }));
  const provider = { name: "provider", first: "ascending", value: (row) => row.provider };
  const order = sorter("worth-sort", [provider, ...columns], columns[0]);
  const head = [order.header(provider, { class: "method" }), columns.map((column) => order.header(column))];
  const line = (row) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", class: "method" }, row.provider),
      columns.map(({ name }) => gainCell(row[name], metric)),
    );
  show(
    "worth",
    heading(
      "What each feature provider is worth",
      `The gain in ${metric.name} on ${matrix} under ${protocol}, with its paired 95% interval. ${worth.meaning}`,
    ),
    gridTable("Gains by provider", head, html("tbody", {}, order.sorted(gains[metric.name]).map(line))),
  );
}
