// What a first visit needs above the board: what is ranked, by what, and whether the lead is real.

const directionOf = (metric) =>
  ["Lower is better.", "It ranks nothing.", "Higher is better."][metric.better + 1];

/** A short answer, and its reason. */
function lead([best, ...others], metric) {
  const leads = `${best.method} leads with ${score(best.value, metric)}`;
  const tied = others.filter((row) => row.tied);
  if (!others.length) return ["No rival.", `Only ${best.method} is ranked here.`];
  if (tied.length) {
    const who = tied.length > 2 ? `${tied.length} others` : tied.map((row) => row.method).join(" and ");
    const control = tied.some((row) => row.control) ? " A control is among them." : "";
    return ["Not proven.", `${leads}, but is tied (=) with ${who}: the gap could be chance.${control}`];
  }
  return others.some((row) => row.tied == null)
    ? ["Unknown.", `${leads}, but differences in ${metric.name} are not tested here.`]
    : [
        best.developedOn ? "Yes, here." : "Yes.",
        `${leads}. No other is tied with it: each gap is too large for chance.`,
      ];
}

function caveats(best, metric) {
  const unseen = BOARDS.find(
    (board) => board.members && board.rows.some((row) => row.method === best.method && !row.developedOn),
  );
  return [
    best.control && " It is a control: no method does better.",
    !best.control &&
      metric.name.endsWith("skill") &&
      best.value < 0 &&
      " Below 0, it loses to a model with no features.",
    notRerun(best) && " Its predictions were made elsewhere and not re-run.",
    best.developedOn && [
      ` It was developed on ${best.developedOn}, which favours it`,
      unseen ? [": see ", html("span", { class: "unbroken" }, boardLink(unseen, unseen.id), ".")] : ".",
    ],
  ];
}

function summary({ board, metric, view, rows }) {
  const ranked = rows.filter((row) => row.rank);
  const [answer, reason] = ranked.length ? lead(ranked, metric) : [];
  const tile = (kind, title, stress, ...text) =>
    html(
      "div",
      { class: kind },
      html("dt", {}, title, " ", html("strong", {}, stress), " "),
      html("dd", {}, text),
    );
  const mixed =
    metric.inUnits && board.members && " In a suite's mean, matrices with large units weigh most.";
  const part = !hasOneView(metric) && view.name !== "all";
  return html(
    "dl",
    { class: "summary" },
    tile("metric", `${answer ? "Ranked by " : ""}${metric.name}.`, directionOf(metric), metric.text, mixed),
    answer && tile("verdict", "Is the lead real?", answer, reason, caveats(ranked[0], metric)),
    tile(
      "setting",
      `Protocol ${board.protocol}${part ? `, view ${view.name}` : ""}.`,
      "",
      `${board.holdsOut} `,
      part && view.name !== "paper" && view.text,
    ),
  );
}
