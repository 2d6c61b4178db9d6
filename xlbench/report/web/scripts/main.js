// Every change redraws the page from the hash, and leaves focus and scrolling where they were.

const keyed = () => [...document.querySelectorAll("[data-key]")];

function draw() {
  const focused = document.activeElement?.dataset.key;
  const before = new Map(
    keyed().map((element) => [element.dataset.key, [element.scrollLeft, element.scrollTop, element.open]]),
  );
  const top = scrollY;
  const state = choose();
  const parts = [
    drawSwitches,
    drawBoard,
    drawProtocols,
    drawMatrices,
    drawWorth,
    drawGroups,
    drawScatter,
    drawLanguages,
    drawHeatmaps,
    drawMethods,
  ];
  for (const part of parts) part(state);
  for (const element of keyed()) {
    const [left, down, open] = before.get(element.dataset.key) ?? [];
    if (left || down) element.scrollTo(left, down);
    if (open) element.open = true;
    if (element.dataset.key === focused) element.focus({ preventScroll: true });
  }
  if (scrollY !== top) scrollTo(scrollX, top);
  document.getElementById("announcer").textContent =
    `${state.board.matrix}: ${state.metric.name} under ${state.board.protocol}, view ${state.view.name}`;
}

// A link to a section must not replace the hash, which holds the switches.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = document.querySelector(link.hash);
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  });
}

if (BOARDS.length) {
  draw();
  addEventListener("hashchange", draw);
  addEventListener("resize", () => drawScatter(choose()));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
