"use strict";
// What the page's parts share. Users' text reaches the page only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const SIDES = data.compared ? ["base", "new"] : ["run"];
const SIDE_TITLES = data.compared ? ["base", data.new_title] : ["run"];
const UNIT = data.unit + (data.per_step ? " a step" : "");
const BATCH = 100; // rows drawn at a time, which keeps a long table quick

function element(tag, attributes, ...children) {
  const isDrawing = tag === "svg" || tag === "path";
  const made = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

const contents = document.querySelector(".lead").appendChild(element("nav", {}));

// The link leaves the address alone, as that holds the state of the table.
function addToContents(section) {
  const heading = section.querySelector("h2");
  function click(event) {
    event.preventDefault();
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    section.scrollIntoView();
  }
  const title = heading.textContent.replace(", " + UNIT, "");
  if (!section.id) heading.id = title.toLowerCase().replace(/\W+/g, "-");
  contents.append(element("a", { href: "#" + (section.id || heading.id), click }, title));
}

document.querySelectorAll("section[class='']").forEach(addToContents);

function addSection(id, title, ...children) {
  const section = element("section", { id }, element("h2", {}, title), ...children);
  addToContents(document.querySelector("main").appendChild(section));
  return section;
}

function choice(label, titles, change) {
  const select = element("select", { change }, ...titles.map((title) => new Option(title)));
  return { select, label: element("label", {}, label + " ", select) };
}

// A table that draws its items a batch at a time. Each row needs a link or a button, which takes
// the focus from "Show more".
function batchedTable(heads, makeRow) {
  const body = element("tbody", {});
  const table = element("table", { class: "long" }, element("thead", {}, element("tr", {}, ...heads)), body);
  const more = element("button", { class: "more", click: showMore });
  let items = [];
  function growTo(count) {
    for (const item of items.slice(body.rows.length, count)) body.append(makeRow(item));
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${number(items.length - body.rows.length, 0)} left)`;
  }
  function showMore() {
    const first = body.rows.length;
    growTo(first + 5 * BATCH);
    body.rows[first].querySelector("a, button").focus();
  }
  function show(newItems) {
    items = newItems;
    body.replaceChildren();
    growTo(BATCH);
  }
  // Draws the table as far as the item, if it has it.
  function rowOf(item) {
    const at = items.indexOf(item);
    growTo(at + BATCH / 2);
    return body.rows[at];
  }
  return { parts: [table, more], show, rowOf };
}

function number(value, decimals, signed) {
  if (value === null || !Number.isFinite(value)) return "";
  const [whole, fraction] = Math.abs(value).toFixed(decimals).split(".");
  const digits = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? "." + fraction : "");
  if (!/[1-9]/.test(digits)) return digits;
  return (value < 0 ? "-" : signed ? "+" : "") + digits;
}

function duration(us) {
  if (us === null) return "unknown";
  const [value, unit] = us >= 1e6 ? [us / 1e6, "s"] : us >= 1e3 ? [us / 1e3, "ms"] : [us, "µs"];
  return `${number(value, value >= 100 ? 0 : value >= 10 ? 1 : 2)} ${unit}`;
}

const inUnit = (us, signed) => number(us / data.unit_us, data.decimals + 1, signed);
const percent = (pct) => (pct === null ? "" : number(pct, Math.abs(pct) < 10 ? 1 : 0, true) + "%");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);

// Control characters, and those that turn the direction of writing, are spelt out.
function printable(text) {
  return (text ?? "").replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

function addThemeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const button = element("button", { class: "theme" });
  function announce() {
    button.textContent = isDark() ? "Light theme" : "Dark theme";
    document.dispatchEvent(new Event("theme"));
  }
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    announce();
  });
  system.addEventListener("change", announce);
  document.querySelector(".lead").prepend(button);
  announce();
}

addThemeButton();
