// Sortable tables. A column is {name, value(row), first}: `first` is the direction of a first click.
// The hash holds a table's order under its key, as "column:ascending" or "column:descending".

const bestFirst = (metric) => (metric.better < 0 ? "ascending" : "descending");

function sorter(key, columns, usual) {
  const [, name, wanted] = /^(.*):(ascending|descending)$/s.exec(asked().get(key) ?? "") ?? [];
  const chosen = columns.find((column) => column.name === name);
  const [column, direction] = chosen ? [chosen, wanted] : [usual, usual?.first];

  function compare(a, b) {
    const [x, y] = [column.value(a), column.value(b)];
    if (x == null || y == null) return (x == null) - (y == null);
    return (typeof x === "string" ? x.localeCompare(y, "en") : x - y) * (direction === "ascending" ? 1 : -1);
  }

  function header(each, attributes = {}, label = each.name) {
    const reverse = direction === "ascending" ? "descending" : "ascending";
    const onclick = () => ask({ [key]: `${each.name}:${each === column ? reverse : each.first}` });
    return html(
      "th",
      { scope: "col", "aria-sort": each === column && direction, ...attributes },
      html("button", { onclick, "data-key": `${key} ${each.name}` }, label),
    );
  }

  return { column, header, sorted: (rows) => (column ? [...rows].sort(compare) : rows) };
}

const METHOD_COLUMN = { name: "method", first: "ascending", value: (row) => row.method };
