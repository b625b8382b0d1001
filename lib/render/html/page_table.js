// Every row, in a table that sorts and filters.

const kernelsOf = (group) => SIDES.flatMap((side) => group[side]);

function fullNames(group) {
  return SIDES.flatMap((side) => group[side].flatMap((kernel) => [
    element("p", {}, `${data.compared ? side : "place"} ${placeOf(kernel)}: ` +
      `${number(kernel.count, 0)} launches, average ${duration(kernel.avg_us)}, ` +
      `median ${duration(kernel.median_us)}, longest ${duration(kernel.max_us)}`),
    element("code", {}, printable(data.names[kernel.kernel_name] ?? kernel.name)),
  ]));
}

// The names are put in on demand: they are most of the page's text.
function nameCell(group) {
  const details = element("details", {}, element("summary", {}, printable(group.name)));
  details.addEventListener("toggle", () => details.append(
    ...(group.shapes ? [element("p", {}, "shapes " + printable(group.shapes))] : []),
    ...fullNames(group)), { once: true });
  return details;
}

function tableColumns() {
  const words = (title, key) => ({
    title, kind: "words", key: (group) => group[key] ?? "", show: (group) => printable(group[key]),
  });
  const time = (title, key, signed) => ({
    title, kind: "number", key: (group) => group[key], show: (group) => inUnit(group[key], signed),
  });
  const first = [
    { title: "kernel", kind: "", key: (group) => group.name ?? "", show: nameCell },
    { title: "place", kind: "words", key: (group) => group.order, show: (group) => placeOf(group[SIDES.at(-1)][0] ?? group.base[0]) },
    words("family", "family"),
    { ...words("operator", "op"), kind: "" },
  ];
  if (!data.compared) {
    const own = (title, key, show) => ({
      title, kind: "number", key: (group) => group.run[0][key], show: (group) => show(group.run[0][key]),
    });
    return [...first, own("launches", "count", (count) => number(count, 0)),
      own("average", "avg_us", duration), own("longest", "max_us", duration), time("time", "time_us")];
  }
  const interval = ({ ci_low_pct: low, ci_high_pct: high }) =>
    (low === null ? "" : `${number(low, 1, true)}..${number(high, 1, true)}`);
  return [...first, words("match", "match_type"), time("base", "base_us"), time("new", "new_us"),
    { ...time("change", "change_us", true), toned: true },
    { title: "typical", kind: "number", toned: true, key: typicalOf, show: (group) => percent(typicalOf(group)) },
    { title: "95% interval", kind: "number quiet", key: (group) => group.ci_low_pct, show: interval },
    { ...words("verdict", "verdict"), toned: true }];
}

// What has no value comes last in either direction.
function sortGroups(groups, key, direction) {
  groups.sort((a, b) => {
    const [x, y] = [key(a), key(b)];
    if (x === null || y === null) return (x === null) - (y === null);
    return direction * ((x > y) - (x < y)) || a.order - b.order;
  });
}

function addTable() {
  const groups = data.pairs.flatMap((pair) => pair.groups);
  const lowerNames = data.names.map((name) => (name ?? "").toLowerCase());
  groups.forEach((group, order) => {
    const words = [group.family, group.op, group.match_type, ...kernelsOf(group).map((kernel) => kernel.name)];
    Object.assign(group, { order, words: words.join("\n").toLowerCase() });
  });
  const columns = tableColumns();
  const rows = batchedRows((group) => element("tr", {}, ...columns.map(({ kind, toned, show }) =>
    element("td", { class: `${kind} ${toned ? group.verdict : ""}` }, show(group)))));

  const verdicts = [...new Set(groups.map((group) => group.verdict))].sort();
  const verdict = choice("Verdict", ["any", ...verdicts], filter);
  const search = element("input", { type: "search", placeholder: "name, family or operator", input: filter });
  const count = element("span", { class: "quiet", role: "status" });
  function filter() {
    const wanted = search.value.toLowerCase().split(" ").filter(Boolean);
    const holds = (group, word) => group.words.includes(word) ||
      kernelsOf(group).some((kernel) => lowerNames[kernel.kernel_name].includes(word));
    const kept = groups.filter((group) =>
      (verdict.select.selectedIndex === 0 || group.verdict === verdict.select.value) &&
      wanted.every((word) => holds(group, word)));
    const total = sum(kept, (group) => group.change_us ?? group.time_us);
    count.textContent = `${number(kept.length, 0)} of ${number(groups.length, 0)} rows, ` +
      `${inUnit(total, data.compared)} ${UNIT}`;
    rows.show(kept);
  }

  const heads = columns.map(({ title, kind, key }) => {
    const head = element("th", { class: kind }, element("button", { click: sort }, title));
    function sort() {
      const was = head.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : kind.includes("number");
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortGroups(groups, key, descending ? -1 : 1);
      filter();
    }
    return head;
  });
  addSection("rows", `Every row, ${UNIT}`,
    element("div", { class: "controls" }, element("label", {}, "Filter ", search),
      ...(data.compared ? [verdict.label] : []), count),
    element("div", { class: "scroll" },
      element("table", {}, element("thead", {}, element("tr", {}, ...heads)), rows.body)),
    rows.more);
  sortGroups(groups, (group) => Math.abs(group.change_us ?? group.time_us), -1);
  filter();
}

addTable();
