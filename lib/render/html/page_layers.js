// A pair of cycles in the order of execution: as two strips joined by ribbons, and as bars.

// One path for each colour, so that thousands of kernels cost no more than ten.
function ribbon(groups) {
  const [WIDTH, HEIGHT, STRIP] = [1000, 96, 22];
  const totals = SIDES.map((side) => sum(groups, (group) => timeOf(group, side)));
  const scale = WIDTH / (Math.max(...totals) || 1);
  const paths = new Map();
  const draw = (kind, shape) => paths.set(kind, (paths.get(kind) ?? "") + shape);
  let [top, bottom, edges] = [0, 0, ""];
  for (const group of groups) {
    const [above, below] = [scale * group.base_us, scale * group.new_us];
    draw(group.verdict, `M${top} 0h${above}v${STRIP}H${top}z` +
      `M${bottom} ${HEIGHT}h${below}v${-STRIP}H${bottom}z`);
    draw(group.verdict + " link",
      `M${top} ${STRIP}h${above}L${bottom + below} ${HEIGHT - STRIP}H${bottom}z`);
    top += above;
    bottom += below;
    if (above + below > 4) edges += `M${top} 0V${STRIP}L${bottom} ${HEIGHT - STRIP}V${HEIGHT}`;
  }
  paths.set("edges", edges);
  const picture = element("svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...[...paths].map(([kind, d]) => element("path", { class: kind, d })));
  return [picture, ...SIDES.map((side, i) => element("span", {}, `${side} ${inUnit(totals[i])}`))];
}

function namesOf(kernels) {
  const names = [...new Set(kernels.map((kernel) => printable(kernel.name)))];
  const further = names.length > 3 ? ` and ${names.length - 3} more` : "";
  const repeats = names.length === 1 && kernels.length > 1 ? ` ×${kernels.length}` : "";
  return names.slice(0, 3).join(" + ") + further + repeats;
}

function layerRow(group, longest) {
  const bars = SIDES.map((side) => element("div", {},
    element("i", { style: `width:${(82 * timeOf(group, side)) / longest}%` }),
    group[side].length ? inUnit(timeOf(group, side)) : ""));
  const kernels = SIDES.map((side) => group[side]);
  const cells = [
    element("td", { class: "quiet number" }, placeOf(kernels.at(-1)[0] ?? kernels[0][0])),
    element("td", { class: "name left" }, namesOf(kernels[0])),
    element("td", { class: `twin ${group.verdict ?? "alone"}` }, ...bars),
  ];
  if (!data.compared) return element("tr", {}, ...cells, element("td", { class: "quiet" }, printable(group.op)));
  return element("tr", {}, ...cells,
    element("td", { class: "name" }, namesOf(group.new)),
    element("td", { class: `number ${group.verdict}` }, percent(typicalOf(group))),
    element("td", { class: `words ${group.verdict}` }, group.verdict));
}

function addLayers() {
  const timeIn = (pair, side) => sum(pair.groups, (group) => timeOf(group, side));
  const pairs = data.pairs
    .filter((pair) => pair.number)
    .map((pair) => ({ ...pair, times: SIDES.map((side) => timeIn(pair, side)) }))
    .sort((a, b) => Math.max(...b.times) - Math.max(...a.times));
  if (!pairs.length) return;

  let longest = 1;
  const strips = element("div", { class: "ribbon" });
  const rows = batchedRows((group) => layerRow(group, longest));
  const picker = choice("Show", pairs.map((pair) =>
    `${pairTitle(pair)}: ${pair.times.map((us) => inUnit(us)).join(" → ")} ${UNIT}`), show);
  function show() {
    const { groups } = pairs[picker.select.selectedIndex];
    longest = largest(groups, (group) => largest(SIDES, (side) => timeOf(group, side))) || 1;
    if (data.compared) strips.replaceChildren(...ribbon(groups));
    rows.show(groups);
  }
  const titles = data.compared
    ? [["place", "number"], ["base", "number"], [`base above new, ${UNIT}`], ["new"], ["typical", "number"], ["verdict"]]
    : [["place", "number"], ["kernel", "number"], [UNIT], ["operator"]];
  const head = element("tr", {}, ...titles.map(([title, kind]) => element("th", { class: kind ?? "" }, title)));
  addSection("layers", data.compared ? "The layers side by side" : "The layers, in order",
    element("div", { class: "controls" }, picker.label), strips,
    element("div", { class: "scroll" }, element("table", {}, element("thead", {}, head), rows.body)),
    rows.more);
  show();
}

addLayers();
