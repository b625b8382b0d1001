// Place against repetition. A slow layer is a column, a stall a spot, and drift a gradient.

const FULL_COLOUR = 1.5; // times the median, or as many times less
const TOTALS_HIGH = 56; // pixels

// What the tables call the cycle. That is by the new run's number, so the base run's may differ.
function cycleTitle({ side, cycle }) {
  const pair = groups.find((group) => group[SIDES[side]].some((kernel) => kernel.cycle === cycle))?.pair;
  const title = pair?.number ? pair.title : `Cycle ${cycle}`;
  const own = title.match(/\d+/)[0] === String(cycle) ? "" : ` (its cycle ${cycle})`;
  return data.compared ? `${title}, in the ${SIDES[side]} run${own}` : title;
}

function heatmapViews() {
  return data.heatmaps.flatMap((map) => {
    const title = `${cycleTitle(map)}, ${map.share_pct ?? 0}% of the time`;
    const views = [{ ...map, grid: map.by_time, noun: "repetition", title: `${title}, every repetition` }];
    if (map.by_layer.span < map.by_time.span)
      views.push({ ...map, grid: map.by_layer, noun: "layer", title: `${title}, by layer` });
    return views;
  }).sort((a, b) => b.side - a.side);
}

function colourOf(name) {
  const probe = document.body.appendChild(element("i", { style: `color:var(--${name})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function heatmapGeometry(view, width) {
  const [rows, columns] = [view.places.length, view.grid.dispatches.length];
  const high = Math.max(Math.min(18, Math.floor(760 / rows)), Math.min(1, 3000 / rows));
  const left = Math.min(high >= 11 ? 250 : 120, width / 3);
  return { rows, columns, high, left, top: TOTALS_HIGH + 22, wide: Math.min(44, (width - left) / columns) };
}

const shortened = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

function drawAxes(pen, view, { rows, columns, high, wide, left, top }) {
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = colourOf("quiet");
  pen.textBaseline = "middle";
  for (let column = 0; column < columns; column += Math.ceil(40 / wide))
    pen.fillText(column * view.grid.per_column + 1, left + column * wide + 1, top - 9);
  pen.textAlign = "right";
  for (let row = 0; row < rows; row += high >= 11 ? 1 : Math.ceil(24 / high)) {
    const { index, name } = view.places[row];
    const label = `${high >= 11 ? shortened(printable(name), left / 7 - 5) : ""}  ${view.cycle}:${index}`;
    pen.fillText(label, left - 6, top + row * high + Math.max(high / 2, 5), left - 8);
  }
}

function drawCells(pen, view, { columns, high, wide, left, top }) {
  const [usual, longer, shorter] = ["hover", "worse", "accent"].map(colourOf);
  const gap = wide >= 6 && high >= 6 ? 1 : 0;
  view.grid.cells.forEach((pct, i) => {
    if (pct === null) return;
    const [column, y] = [i % columns, top + Math.floor(i / columns) * high];
    const x = Math.round(left + column * wide);
    const box = [x, y, Math.round(left + (column + 1) * wide) - x - gap, high - gap];
    pen.globalAlpha = 1;
    pen.fillStyle = usual;
    pen.fillRect(...box);
    pen.globalAlpha = Math.min(1, Math.abs(Math.log1p(pct / 100)) / Math.log(FULL_COLOUR));
    pen.fillStyle = pct > 0 ? longer : shorter;
    pen.fillRect(...box);
  });
  pen.globalAlpha = 1;
}

// Above the grid, each column's whole time against its places' medians. The cells show a tiny
// kernel as loudly as a heavy one; this shows what they come to.
function drawTotals(pen, { grid, places }, { columns, wide, left }) {
  const totals = grid.dispatches.map((_, column) => {
    const cell = (row) => grid.cells[row * columns + column];
    const rows = [...places.keys()].filter((row) => cell(row) !== null);
    const usual = (row) => places[row].median_us;
    return sum(rows, (row) => cell(row) * usual(row)) / sum(rows, usual) || 0;
  });
  const [most, least] = [Math.max(10, ...totals), Math.min(-5, ...totals)];
  const y = (pct) => (TOTALS_HIGH * (most - pct)) / (most - least);
  const [longer, shorter] = ["worse", "accent"].map(colourOf);
  pen.fillText(`all places, up to ${number(Math.max(...totals), 0, true)}%`, left - 6, TOTALS_HIGH / 2, left - 8);
  pen.fillRect(left, y(0), columns * wide, 0.5);
  totals.forEach((pct, column) => {
    pen.fillStyle = pct > 0 ? longer : shorter;
    pen.fillRect(left + column * wide, y(0), wide >= 6 ? wide - 1 : wide, y(pct) - y(0));
  });
}

function describeCell({ grid, places, noun, cycle, side }, row, column) {
  const [place, pct] = [places[row], grid.cells[row * grid.dispatches.length + column]];
  const first = column * grid.per_column + 1;
  const last = Math.min(first + grid.per_column - 1, grid.span);
  const when = first === last ? `${noun} ${first}` : `${noun}s ${first} to ${last}`;
  const from = grid.dispatches[column] === null ? "" : ` (from dispatch ${grid.dispatches[column]})`;
  const what = pct === null ? "no launch"
    : `${number(pct, 0, true)}% against its median of ${duration(place.median_us)}`;
  const at = `${cycle}:${place.index}`;
  const kernel = `${printable(place.name)} at ${SIDES[side] === "base" ? "base " : ""}${at}`;
  const role = groupAt(SIDES[side], at)?.role_name;
  return `${role ? `${role} (${kernel})` : kernel}, ${when}${from}: ${what}`;
}

// The cell that loses the most time.
function costliestCell({ grid, places }) {
  const columns = grid.dispatches.length;
  const cost = (i) => grid.cells[i] * places[Math.floor(i / columns)].median_us;
  const worst = grid.cells.reduce((best, _, i) => (cost(i) > cost(best) ? i : best), 0);
  return [Math.floor(worst / columns), worst % columns];
}

function addHeatmap() {
  const views = heatmapViews();
  if (!views.length) return;
  const canvas = element("canvas", {
    tabindex: 0, role: "application", "aria-label": "Heat map. The arrow keys move between its cells.",
  });
  const readout = element("p", { class: "readout", "aria-live": "polite" });
  const picker = choice("Show", views.map((view) => view.title), show);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  let view, geometry, picture, row, column;

  function moveTo(toRow, toColumn) {
    const { rows, columns, left, top, wide, high } = geometry;
    row = Math.max(0, Math.min(rows - 1, toRow));
    column = Math.max(0, Math.min(columns - 1, toColumn));
    pen.putImageData(picture, 0, 0);
    pen.strokeRect(left + column * wide - 0.5, top + row * high - 0.5, wide, high);
    readout.textContent = describeCell(view, row, column);
  }
  function keepCellInSight() {
    const margin = 20;
    const y = canvas.getBoundingClientRect().top + geometry.top + row * geometry.high;
    scrollBy(0, Math.min(0, y - readout.offsetHeight - margin) + Math.max(0, y + geometry.high + margin - innerHeight));
  }
  function show() {
    const width = Math.max(readout.clientWidth, 200);
    view = views[picker.select.selectedIndex];
    geometry = heatmapGeometry(view, width);
    canvas.width = width * devicePixelRatio;
    canvas.height = (geometry.top + geometry.rows * geometry.high + 6) * devicePixelRatio;
    canvas.style.width = `${width}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawAxes(pen, view, geometry);
    drawTotals(pen, view, geometry);
    drawCells(pen, view, geometry);
    pen.strokeStyle = colourOf("ink");
    picture = pen.getImageData(0, 0, canvas.width, canvas.height);
    moveTo(...costliestCell(view));
  }
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => moveTo(
    Math.floor((offsetY - geometry.top) / geometry.high),
    Math.floor((offsetX - geometry.left) / geometry.wide)));
  canvas.addEventListener("keydown", (event) => {
    const step = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -Infinity], End: [0, Infinity],
    }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(row + step[0], column + step[1]);
    keepCellInSight();
  });
  const key = element("span", { class: "key" }, "33% shorter",
    element("i", { class: "scale", style: "background:linear-gradient(90deg,var(--accent),var(--hover),var(--worse))" }),
    "50% longer than the place's median");
  addSection("heatmap", "Each place in each repetition",
    element("div", { class: "controls" }, picker.label, key), readout, canvas);
  document.addEventListener("theme", show);
  window.addEventListener("resize", show);
  show();
}

addHeatmap();
