// Every change redraws the page from the hash, and leaves focus and scrolling where they were.

const keyed = () => [...document.querySelectorAll("[data-key]")];

function draw() {
  const focused = document.activeElement?.dataset.key;
  const before = new Map(
    keyed().map((element) => [element.dataset.key, { left: element.scrollLeft, open: element.open }]),
  );
  const top = scrollY;
  const state = choose();
  const parts = [
    drawSwitches,
    drawBoard,
    drawMatrices,
    drawGroups,
    drawScatter,
    drawLanguages,
    drawHeatmaps,
    drawMethods,
  ];
  for (const part of parts) part(state);
  for (const element of keyed()) {
    const { left, open } = before.get(element.dataset.key) ?? {};
    if (left) element.scrollLeft = left;
    if (open) element.open = true;
    if (element.dataset.key === focused) element.focus({ preventScroll: true });
  }
  if (scrollY !== top) scrollTo(scrollX, top);
  document.getElementById("announcer").textContent =
    `${state.board.matrix}: ${state.metric.name} under ${state.board.protocol}, view ${state.view.name}`;
}

if (BOARDS.length) {
  draw();
  addEventListener("hashchange", draw);
  addEventListener("resize", () => drawScatter(choose()));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
