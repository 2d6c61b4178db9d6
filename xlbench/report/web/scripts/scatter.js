// The chosen metric against CPU time.

const QUICKEST = 0.01; // seconds; shorter times are noise

/** The rows that no quicker row beats. */
function frontier(rows, metric) {
  const front = [];
  for (const row of [...rows].sort((a, b) => a.time - b.time || (b.value - a.value) * metric.better)) {
    if (!front.length || (row.value - front.at(-1).value) * metric.better > 0) front.push(row);
  }
  return front;
}

/** Labels for as many points as have room, in the order given. */
function labels(points, area) {
  const taken = points.map(({ x, y }) => ({ left: x - 5, right: x + 5, top: y - 5, bottom: y + 5 }));
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const ruler = html("canvas").getContext("2d");
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  return points.map(({ x, y, method }) => {
    const { width } = ruler.measureText(method);
    const [right, left, centre] = [x + 9, x - 9 - width, x - width / 2];
    const corners = [right - 3, left + 3].flatMap((side) => [
      [side, y - 12],
      [side, y + 12],
    ]);
    const box = [[right, y], [left, y], [centre, y - 14], [centre, y + 14], ...corners]
      .map(([left, middle]) => ({ left, right: left + width, top: middle - 6.5, bottom: middle + 6.5 }))
      .filter((box) => box.left >= area.left && box.right <= area.right && box.bottom <= area.bottom)
      .find((box) => !taken.some((other) => overlap(box, other)));
    if (!box) return null;
    taken.push({ ...box, left: box.left - 6, right: box.right + 6 });
    return svg("text", { class: "label", x: box.left, y: box.bottom - 2.5 }, method);
  });
}

function scatter(rows, metric, width) {
  const height = clamp(width * 0.4, 300, 420);
  const area = { left: 48, right: width - 8, top: 22, bottom: height - 28 };
  const [low, high] = bounds(
    rows.map((row) => ({ ...row, low: null, high: null })),
    metric,
  );
  const logs = rows.map((row) => Math.log10(row.time));
  const [first, last] = [Math.min(...logs) - 0.2, Math.max(...logs) + 0.4];
  const x = (seconds) =>
    area.left + ((Math.log10(seconds) - first) / (last - first)) * (area.right - area.left);
  const y = (value) => area.bottom - clamp((value - low) / (high - low), 0, 1) * (area.bottom - area.top);
  const points = rows.map((row) => ({ ...row, x: x(row.time), y: y(row.value) }));
  const front = frontier(points, metric);
  const control = bestControl(rows, metric);
  const times = [-2, -1, 0, 1, 2, 3, 4, 5]
    .flatMap((power) => (last - first < 2.5 ? [1, 3] : [1]).map((factor) => factor * 10 ** power))
    .filter((time) => x(time) >= area.left && x(time) <= area.right - 16);
  const level = (value, kind) =>
    svg("line", { class: kind, x1: area.left, x2: area.right, y1: y(value), y2: y(value) });
  const summary = `${metric.name} against CPU time. Best for their cost: ${front.map((row) => row.method).join(", ")}.`;

  function mark(point) {
    const tip = point.value < low ? 6 : point.value > high ? -6 : 0;
    const title = svg(
      "title",
      {},
      `${point.method}: ${score(point.value, metric)} in ${duration(point.seconds)}`,
    );
    const kind = `point ${tone(point)}`;
    return tip
      ? svg("path", { class: kind, d: `M${point.x - 6} ${point.y - tip}h12l-6 ${2 * tip}z` }, title)
      : svg("circle", { class: kind, cx: point.x, cy: point.y, r: 5.5 }, title);
  }

  return svg(
    "svg",
    { class: "scatter", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
    ticks(low, high, 6).map((value) => [
      level(value, "rule"),
      svg("text", { x: area.left - 8, y: y(value) + 4, "text-anchor": "end" }, significant(value, 6)),
    ]),
    times.map((time) => [
      svg("line", { class: "rule", x1: x(time), x2: x(time), y1: area.top, y2: area.bottom }),
      svg("text", { x: x(time), y: height - 6, "text-anchor": "middle" }, `${significant(time, 1)} s`),
    ]),
    svg("text", { x: area.left, y: 12 }, metric.name),
    control && level(control.value, "reference"),
    svg("path", {
      class: "front",
      d: `M${front[0].x} ${front[0].y}${front.map((p) => `H${p.x}V${p.y}`).join("")}H${area.right}`,
    }),
    labels([...new Set([...front, ...points])], area),
    points.map(mark),
  );
}

function drawScatter({ rows, metric }) {
  const timed = rows
    .filter((row) => row.rank && row.seconds != null)
    .map((row) => ({ ...row, time: Math.max(row.seconds, QUICKEST) }));
  if (timed.length < 2) return show("scatter");
  const holder = html("div");
  show(
    "scatter",
    heading(
      `CPU time and ${metric.name}`,
      `The line joins the methods that nothing quicker beats. ${directionOf(metric)}`,
    ),
    holder,
  );
  holder.append(scatter(timed, metric, holder.clientWidth));
  if (holder.querySelector("path.point"))
    holder.append(html("p", { class: "legend" }, "A triangle is off the scale."));
}
