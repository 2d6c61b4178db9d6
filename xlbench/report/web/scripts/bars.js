// The scale that a board's intervals share, and the bars on it.

function bestControl(rows, metric) {
  const controls = rows.filter((row) => row.control && row.value != null);
  return metric.better ? controls.sort((a, b) => (b.value - a.value) * metric.better)[0] : undefined;
}

/** Bounds for a chart. The poorest fifth may fall off it, or one bad score would squeeze the rest into a dot. */
function bounds(rows, metric) {
  const sign = metric.better || 1;
  const ascending = (values) =>
    values
      .filter((value) => value != null)
      .map((v) => v * sign)
      .sort((a, b) => a - b);
  const ends = ascending(rows.flatMap((row) => [row.low, row.value, row.high]));
  const control = bestControl(rows, metric);
  const best = ends.at(-1);
  const poorerEnds = ascending(rows.map((row) => (sign > 0 ? row.low : row.high) ?? row.value));
  const usual = Math.min(quantile(poorerEnds, 0.2), control ? control.value * sign : Infinity);
  const worst = usual < best ? Math.max(ends[0], best - 1.4 * (best - usual)) : ends[0];
  const margin = (best - worst) * 0.04 || Math.abs(best) * 0.1 || 0.1;
  return [(worst - margin) * sign, (best + margin) * sign].sort((a, b) => a - b);
}

function barScale(rows, metric) {
  const [low, high] = bounds(rows, metric);
  const percent = (value) => clamp((100 * (value - low)) / (high - low), 0, 100);
  const at = (value) => `left:${percent(value).toFixed(2)}%`;
  const marks = ticks(low, high, 6);
  const isMinor = (mark) => marks.length > 3 && Math.round(mark / (marks[1] - marks[0])) % 2 !== 0;
  const control = bestControl(rows, metric);

  const axis = () =>
    html(
      "div",
      { class: "axis", "aria-hidden": "true" },
      marks.map((mark) =>
        html("span", { class: isMinor(mark) && "minor", style: at(mark) }, significant(mark, 6)),
      ),
    );

  function bar(row) {
    const beyond = row.value < low ? "below" : row.value > high ? "above" : "";
    const cut = `${row.low < low ? "cut-low" : ""} ${row.high > high ? "cut-high" : ""}`;
    return html(
      "div",
      { class: "bar", "aria-hidden": "true" },
      marks.map((mark) => html("i", { class: "rule", style: at(mark) })),
      control && html("i", { class: "reference", style: at(control.value) }),
      row.low != null &&
        html("i", {
          class: `span ${cut}`,
          style: `${at(row.low)};right:${(100 - percent(row.high)).toFixed(2)}%`,
        }),
      html("i", { class: `dot ${beyond}`, style: at(row.value) }),
    );
  }

  return { axis, bar };
}
