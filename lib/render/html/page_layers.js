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
  return [picture, ...SIDES.map((_, i) => element("span", {}, `${SIDE_TITLES[i]} ${inUnit(totals[i])}`))];
}

// A few names in full, or else that of the heaviest kernel.
function namesCell(kernels, kind) {
  const names = [...new Set(kernels.map((kernel) => printable(kernel.name)))];
  const weight = (kernel) => kernel.count * kernel.avg_us;
  const heaviest = kernels.reduce((most, kernel) => (weight(kernel) > weight(most) ? kernel : most), kernels[0]);
  return element("td", { class: kind },
    names.length > 3 ? `${printable(heaviest.name)}, …` : names.join(" + "), " ", countBadge(kernels));
}

function layerRow(group, longest, hasRoles) {
  const bars = SIDES.map((side) => element("div", {},
    element("i", { style: `width:calc((100% - 5.5em) * ${timeOf(group, side) / longest})` }),
    group[side].length ? inUnit(timeOf(group, side)) : ""));
  const isFusion = SIDES.some((side) => group[side].length > 1);
  const cells = [
    element("td", { class: "place" }, element("a", { href: "#row=" + group.key }, group.place ?? "row")),
    ...(hasRoles ? [element("td", { class: "role" }, group.role_name ?? "")] : []),
    namesCell(group[SIDES[0]], "name left"),
    element("td", { class: `twin ${group.verdict ?? "alone"}` }, ...bars),
  ];
  if (!data.compared)
    return element("tr", {}, ...cells, element("td", { class: "name quiet" }, group.run_limit ?? printable(group.op)));
  return element("tr", {}, ...cells, namesCell(group.new, "name"),
    element("td", { class: `number ${group.verdict}` }, percent(typicalOf(group))),
    element("td", { class: `words ${group.verdict}` }, group.verdict),
    asideCell(isFusion && group.replacement, group.basis));
}

function layerHeads(hasRoles) {
  const hasLimits = groups.some((group) => group.run_limit);
  const others = data.compared
    ? [["base", "name left"], [`base above ${data.new_title}`, "twin"], ["new", "name"], ["typical", "number"], ["verdict", "words"]]
    : [["kernel", "name left"], ["time", "twin"], [hasLimits ? "limit, or else operator" : "operator", "name"]];
  return [["place", "place"], ...(hasRoles ? [["role", "role"]] : []), ...others].map((head) => headCell(...head));
}

function addLayers() {
  const timeIn = (pair, side) => sum(pair.groups, (group) => timeOf(group, side));
  const pairs = data.pairs
    .filter((pair) => pair.number)
    .map((pair) => ({ ...pair, times: SIDES.map((side) => timeIn(pair, side)) }))
    .sort((a, b) => Math.max(...b.times) - Math.max(...a.times));
  if (!pairs.length) return;

  let longest = 1;
  const hasRoles = groups.some((group) => group.role_name);
  const strips = element("div", { class: "ribbon" });
  const table = batchedTable(layerHeads(hasRoles), (group) => layerRow(group, longest, hasRoles));
  const picker = choice("Show", pairs.map((pair) =>
    `${pair.title} (${pair.times.map((us) => inUnit(us)).join(" → ")} ${data.unit})`), show);
  function show() {
    const pair = pairs[picker.select.selectedIndex];
    longest = largest(pair.groups, (group) => largest(SIDES, (side) => timeOf(group, side))) || 1;
    if (data.compared) strips.replaceChildren(...ribbon(pair.groups));
    table.show(pair.groups);
  }
  addSection("layers", `${data.compared ? "The cycles side by side" : "Each cycle in order"}, ${UNIT}`,
    element("div", { class: "controls" }, picker.label), strips, ...table.parts);
  show();
}

addLayers();
