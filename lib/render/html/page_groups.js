// What the tables and the heat map say of a group: the kernels that do one job and share a verdict.

const groups = data.pairs.flatMap((pair) => pair.groups.map((group) => Object.assign(group, { pair })));

const timeOf = (group, side) => group[side === "run" ? "time_us" : side + "_us"];
const typicalOf = (group) => group.typical_pct ?? group.change_pct;
const placeOf = (kernel) => (kernel.cycle && kernel.index !== null ? `${kernel.cycle}:${kernel.index}` : "");

// The side that gives the group its name and its place.
const sideOf = (group) => SIDES.findLast((side) => group[side].length);

// The group that holds a place, which need not be the one that it is named after.
const groupAt = (side, place) => groups.find((group) => group[side].some((kernel) => placeOf(kernel) === place));

// A kernel may run in one step of five.
const launches = (count) => number(count, count >= 10 || Number.isInteger(count) ? 0 : count >= 1 ? 1 : 2);

// "[[8,64],[],[64]]" reads "8×64, 64".
function briefShapes(shapes) {
  if (/[^\d[\], ]/.test(shapes ?? "")) return shapes;
  return shapes?.match(/\d[\d, ]*(?=])/g)?.map((sizes) => sizes.replace(/[, ]+/g, "×")).join(", ");
}

// Keeps a group of many kernels from looking like one.
const countBadge = (kernels) =>
  (kernels.length > 1 ? element("span", { class: "badge" }, `${number(kernels.length, 0)} kernels`) : "");

// A cell that takes a line of its own, across the row.
const asideCell = (...texts) => element("td", { class: "aside" }, texts.filter(Boolean).map(printable).join(" · "));

// The head of a column whose word the terms explain shows them under the pointer.
function headCell(title, kind, content = title) {
  const isTerm = data.terms && ["place", "typical", "95% interval", "verdict"].includes(title);
  return element("th", { class: kind, ...(isTerm && { title: data.terms }) }, content);
}
