// Elements and numbers. Text enters the page only as text nodes and attribute values, never as markup.

const DASH = "–";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Like replaceChildren, but a menu in use stays in the page, or it would forget what is being typed. */
function refill(parent, fresh) {
  const menu = document.activeElement;
  const kept = menu?.matches("select") && [...parent.children].find((child) => child.contains(menu));
  const twin = kept && fresh.find((node) => node.id === menu.id || node.querySelector?.(`#${menu.id}`));
  if (!twin || (kept === menu && twin.textContent !== menu.textContent))
    return parent.replaceChildren(...fresh);
  for (const node of [...parent.childNodes]) if (node !== kept) node.remove();
  kept.before(...fresh.slice(0, fresh.indexOf(twin)));
  kept.after(...fresh.slice(fresh.indexOf(twin) + 1));
  if (kept !== menu) refill(kept, [...twin.childNodes]);
  else if (menu.value !== twin.value) menu.value = twin.value;
}

/** Fills a section of the page, or hides it if there is nothing to show. */
function show(id, ...children) {
  const section = document.getElementById(id);
  refill(section, present(children));
  section.hidden = !section.hasChildNodes();
}

function heading(title, lede, ...tools) {
  return html(
    "div",
    { class: "heading" },
    html("div", {}, html("h2", {}, title), html("p", { class: "lede" }, lede)),
    html("div", { class: "tools" }, tools),
  );
}

/** A wide table scrolls inside this, by keyboard too. Its edge fades while there is more to see. */
const scroller = (label, table) =>
  html(
    "div",
    { class: "scroller", tabindex: 0, role: "region", "aria-label": label, "data-key": label },
    table,
  );

const factList = (facts) =>
  html(
    "dl",
    { class: "facts" },
    Object.entries(facts).map(([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value)),
    ),
  );

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const minus = (text) => text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const significant = (value, digits) => minus(String(Number(value.toPrecision(digits))));

function digits(value, metric, decimals = 3) {
  if (Math.abs(value) >= 1e5) return value.toExponential(1);
  if (metric.inUnits) return value.toPrecision(value >= 1e4 ? 5 : 4);
  return value.toFixed(Math.abs(value) < 10 ? decimals : Math.abs(value) < 100 ? 1 : 0);
}

const score = (value, metric, decimals) => (value == null ? DASH : minus(digits(value, metric, decimals)));

const intervalText = ({ low, high }, metric) =>
  low == null ? "no interval" : `${score(low, metric)} to ${score(high, metric)}`;

function duration(seconds) {
  if (seconds == null) return DASH;
  if (seconds < 0.01) return "<0.01 s";
  return seconds < 100 ? `${significant(seconds, 2)} s` : `${significant(seconds / 60, 2)} min`;
}

/** About `count` round numbers between two bounds. */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 2.5, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const quantile = (sorted, share) => sorted[Math.round(share * (sorted.length - 1))];
