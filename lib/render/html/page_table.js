// Every row, in a table that sorts and filters. The address holds its state, so that a view can be
// sent on: #row=2:7&filter=mlp&verdict=slower&sort=-change

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function writeAddress(changes) {
  const { row, filter, verdict, sort } = { ...readAddress(), ...changes };
  const parts = Object.entries({ row, filter, verdict, sort }).filter(([, value]) => value);
  history.replaceState(null, "", "#" + String(new URLSearchParams(parts)).replaceAll("%3A", ":"));
}

// The places of one side that run the kernel of this full name.
function describeKernels(side, kernels) {
  const count = sum(kernels, (kernel) => kernel.count);
  const steps = data.steps[SIDES.indexOf(side)];
  const places = kernels.map(placeOf).filter(Boolean).join(", ");
  const facts = [
    `${number(count, 0)} ${count === 1 ? "launch" : "launches"} recorded`,
    steps && `${launches(count / steps)} a step`,
    `average ${duration(sum(kernels, (kernel) => kernel.count * kernel.avg_us) / count)}`,
    kernels.length === 1 && kernels[0].median_us !== null && `median ${duration(kernels[0].median_us)}`,
    kernels[0].max_us !== null && `longest ${duration(largest(kernels, (kernel) => kernel.max_us))}`,
  ];
  const where = `${data.compared ? side : ""} ${places && "at " + places}`.trim();
  return [element("p", {}, element("b", {}, where && where + ": "), facts.filter(Boolean).join(", ")),
    element("code", {}, printable(data.names[kernels[0].kernel_name] ?? kernels[0].name))];
}

function detailsCell(group) {
  const facts = [
    ["in", group.pair.title], ["family", group.family], ["match", group.match_type],
    ["base", group.base_limit], ["new", group.new_limit],
    ["operator", group.op], ["shapes", briefShapes(group.shapes)], ["module", group.module], ["source", group.source],
  ];
  return element("td", { class: "details" },
    element("dl", {}, ...facts.filter(([, text]) => text).flatMap(([title, text]) =>
      [element("dt", {}, title), element("dd", {}, printable(text))])),
    ...SIDES.flatMap((side) => [...Map.groupBy(group[side], (kernel) => kernel.kernel_name).values()]
      .flatMap((kernels) => describeKernels(side, kernels))));
}

// The details are put in on demand: the full names are most of the page's text.
function setOpen(row, group, open) {
  row.querySelector("button").ariaExpanded = open;
  row.querySelector(".details")?.remove();
  if (open) row.append(detailsCell(group));
}

function markCurrent(row) {
  document.querySelector("#rows [aria-current]")?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
}

// A collective's own name says more than its role.
const goesByRole = (group) => group.role_name && group.family !== "communication";
const labelOf = (group) => (goesByRole(group) ? group.role_name : printable(group.name));

function tableRow(group, columns) {
  function click() {
    const open = button.ariaExpanded === "false";
    setOpen(row, group, open);
    if (!open && !row.ariaCurrent) return;
    markCurrent(open ? row : null);
    writeAddress({ row: open && group.key });
  }
  const side = sideOf(group);
  const button = element("button", { "aria-expanded": false, click }, labelOf(group));
  const row = element("tr", {},
    element("td", { class: "name" }, button, " ", countBadge(group[side])),
    ...columns.slice(1).map(({ kind, tone, show }) =>
      element("td", { class: `${kind} ${tone?.(group) ?? ""}` }, show(group))),
    asideCell(goesByRole(group) && group.name, group.replacement, group.basis, group.work_change,
      group[side + "_limit"], group.line));
  return row;
}

const toneOfVerdict = (group) => group.verdict;
const toneOfChange = ({ verdict, change_us: us }) =>
  (verdict === "same" || verdict === "unsure" ? "quiet" : us > 0 ? "worse" : "better");

function interval({ ci_low_pct: low, ci_high_pct: high }) {
  if (low === null) return "";
  const decimals = high - low < 2 && Math.max(-low, high) < 100 ? 1 : 0;
  return `${number(low, decimals, true)}..${number(high, decimals, true)}`;
}

// `id` names a column in the address. Those that are "wide" or "spare" go first in a narrow window.
function tableColumns() {
  const words = (id, key, kind) => ({ id, kind, key: (group) => group[key], show: (group) => printable(group[key]) });
  const time = (id, key, kind) => ({
    id, kind, key: (group) => group[key], show: (group) => (group[id]?.length === 0 ? "" : inUnit(group[key], id === "change")),
  });
  const first = [
    { id: "kernel", kind: "name", key: labelOf },
    { ...words("place", "place", "place"), key: (group) => (group.place ? group.order : null) },
    words("family", "family", "family wide"),
    words("operator", "op", "operator wide"),
  ].filter(({ key }) => groups.some((group) => key(group) !== null));
  if (!data.compared) {
    const own = (id, kind, key, show) => ({ id, kind, key, show: (group) => show(key(group)) });
    const all = sum(groups, (group) => group.time_us);
    return [...first, time("time", "time_us", "number"),
      own("share", "number", (group) => (100 * group.time_us) / all, (pct) => number(pct, pct < 10 ? 1 : 0) + "%"),
      own("launches", "number", (group) => group.run[0].count / data.divisor, launches),
      own("average", "number", (group) => group.run[0].avg_us, duration),
      own("longest", "number spare", (group) => group.run[0].max_us, duration)];
  }
  return [...first, words("match", "match_type", "words wide"), time("base", "base_us", "number spare"),
    { ...time("new", "new_us", "number spare"), title: data.new_title },
    { ...time("change", "change_us", "number"), tone: toneOfChange },
    { id: "typical", kind: "number", tone: toneOfVerdict, key: typicalOf, show: (group) => percent(typicalOf(group)) },
    { id: "interval", title: "95% interval", kind: "number interval quiet", key: (group) => group.ci_low_pct, show: interval },
    { ...words("verdict", "verdict", "words"), tone: toneOfVerdict }];
}

// What has no value comes last in either direction.
function sorted(items, key, direction) {
  return items.toSorted((a, b) => {
    const [x, y] = [key(a), key(b)];
    if (x === null || y === null) return (x === null) - (y === null);
    return direction * ((x > y) - (x < y));
  });
}

const lowerNames = data.names.map((name) => (name ?? "").toLowerCase());

// "2:7" is that place and not 2:70, "2:" is all of the cycle, and "base 2:7" is the base run's.
function wordTest(word) {
  const [, inBase, cycle, index] = word.match(/^(base *)?(\d+):(\d*)$/) ?? [];
  if (cycle)
    return (group) => group[inBase ? SIDES[0] : sideOf(group)].some((kernel) =>
      kernel.cycle === Number(cycle) && (!index || kernel.index === Number(index)));
  return (group) => {
    const kernels = SIDES.flatMap((side) => group[side]);
    group.words ??= [group.role, group.role_name, group.part, group.pair.title, group.family, group.op, group.source,
      group.match_type, ...kernels.map((kernel) => kernel.name)].join("\n").toLowerCase();
    return group.words.includes(word) || kernels.some((kernel) => lowerNames[kernel.kernel_name].includes(word));
  };
}

function filtered(filter, verdict) {
  const tests = (filter.toLowerCase().match(/base +\d+:\d*|\S+/g) ?? []).map(wordTest);
  return groups.filter((group) => (!verdict || group.verdict === verdict) && tests.every((test) => test(group)));
}

function groupOfKey(key) {
  const inBase = key.startsWith("base");
  return groups.find((group) => group.key === key) ?? groupAt(SIDES.at(inBase ? 0 : -1), key.slice(inBase ? 4 : 0));
}

function addTable() {
  groups.forEach((group, order) => (group.order = order));
  const columns = tableColumns();
  const heads = columns.map((column) => {
    const title = column.title ?? column.id;
    return headCell(title, column.kind, element("button", { click: () => sortBy(column) }, title));
  });
  const table = batchedTable(heads, (group) => tableRow(group, columns));
  const verdicts = data.compared ? [...new Set(groups.map((group) => group.verdict))].sort() : [];
  const picker = choice("Verdict", ["any", ...verdicts],
    () => change({ verdict: verdicts[picker.select.selectedIndex - 1] }));
  const search = element("input", {
    type: "search", placeholder: "name, role, place, operator or source", input: () => change({ filter: search.value }),
  });
  const count = element("span", { class: "quiet", role: "status" });
  const section = addSection("rows", `Every row, ${UNIT}`,
    element("p", { class: "terms" }, data.terms ?? ""),
    element("div", { class: "controls" }, element("label", {}, "Filter ", search), data.compared ? picker.label : "", count),
    ...table.parts);

  function draw({ filter = "", verdict, sort }) {
    const kept = filtered(filter, verdicts.includes(verdict) && verdict);
    const column = columns.find(({ id }) => sort === id || sort === "-" + id);
    const descending = sort !== column?.id || !column;
    const size = (group) => group.change_us ?? group.time_us;
    heads.forEach((head, i) => (head.ariaSort = columns[i] !== column ? null : descending ? "descending" : "ascending"));
    count.textContent = `${number(kept.length, 0)} of ${number(groups.length, 0)} rows, ` +
      `${inUnit(sum(kept, size), data.compared)} ${UNIT}${column ? "" : ", the largest first"}`;
    table.show(sorted(kept, column?.key ?? ((group) => Math.abs(size(group))), descending ? -1 : 1));
  }
  // A new view starts at its top, with no row open.
  function change(changes) {
    writeAddress({ ...changes, row: null });
    draw(readAddress());
    if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
  }
  function sortBy({ id, kind }) {
    const [first, second] = kind.includes("number") ? ["-" + id, id] : [id, "-" + id];
    change({ sort: readAddress().sort === first ? second : first });
  }
  function follow() {
    const state = readAddress();
    search.value = state.filter ?? "";
    picker.select.selectedIndex = verdicts.indexOf(state.verdict) + 1;
    draw(state);
    const group = state.row && groupOfKey(state.row);
    const row = table.rowOf(group);
    if (row) {
      setOpen(row, group, true);
      markCurrent(row);
      row.querySelector("button").focus({ preventScroll: true });
    }
    if (location.hash.includes("=")) (row ?? section).scrollIntoView();
  }
  window.addEventListener("hashchange", follow);
  document.addEventListener("click", ({ target }) => {
    const hash = target.closest("a")?.hash;
    if (hash === location.hash && hash.includes("=")) setTimeout(follow); // no hashchange will come
  });
  follow();
}

addTable();
