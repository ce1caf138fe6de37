// The plane graph: a row for each left side, a column for each right side, a dot for each rule.

const PLANE_ROWS = 12;
const COLUMN_WIDTH = 46;
const LABEL_LINES = 2;

const sideKey = (items) => JSON.stringify(items);

// The sides of the best rules, for as long as there is room for their labels.
function planeSides(ranked, mostColumns) {
  const rows = new Map();
  const columns = new Map();
  const bestColumn = new Map();
  for (const rule of ranked) {
    const [row, column] = [sideKey(rule.pre), sideKey(rule.post)];
    if (!rows.has(row) && rows.size === PLANE_ROWS) continue;
    if (!columns.has(column) && columns.size === mostColumns) continue;
    if (!rows.has(row)) bestColumn.set(row, column);
    rows.set(row, rule.pre);
    columns.set(column, rule.post);
  }
  // Left sides that lead to the same right side read best next to each other.
  const columnKeys = [...columns.keys()];
  const place = ([row]) => columnKeys.indexOf(bestColumn.get(row));
  return { rows: new Map([...rows].sort((a, b) => place(a) - place(b))), columns };
}

// Breaks between the pieces, and shortens only if the last line overflows.
function wrapped(pieces, width) {
  const lines = [pieces[0]];
  for (const piece of pieces.slice(1)) {
    const longer = `${lines.at(-1)} ${piece}`;
    if (lines.length < LABEL_LINES && textWidth(longer, PLOT_FONT) > width) lines.push(piece);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => asPlotlyText(shorten(line, width, PLOT_FONT))).join("<br>");
}

function sideLabel(items, width) {
  const names = items.map((item) => itemName(item).trim());
  const pieces = names.map((name, n) => (n ? `+ ${name}` : name));
  return wrapped(names.length > 1 ? pieces : names[0].split(/\s+/), width);
}

function sideAxis(sides, labelWidth, title) {
  return {
    ...AXIS,
    title: axisTitle(title),
    automargin: true,
    fixedrange: true,
    tickvals: [...sides.values()].map((_, n) => n),
    ticktext: [...sides.values()].map((items) => sideLabel(items, labelWidth)),
  };
}

function drawPlane(view) {
  const width = byId("plane").clientWidth;
  const labelWidth = Math.min(290, width * 0.4);
  const mostColumns = Math.floor((width - labelWidth - 60) / COLUMN_WIDTH);
  const { rows, columns } = planeSides(view.rules, mostColumns);
  const [rowKeys, columnKeys] = [[...rows.keys()], [...columns.keys()]];
  const rules = view.rules.filter(
    (rule) => rows.has(sideKey(rule.pre)) && columns.has(sideKey(rule.post)),
  );
  const mostBaskets = Math.max(...rules.map((rule) => rule.count));
  const dotOf = (rule) => ({
    x: columnKeys.indexOf(sideKey(rule.post)),
    y: rowKeys.indexOf(sideKey(rule.pre)),
    size: Math.max(7, 25 * Math.sqrt(rule.count / mostBaskets)),
  });
  const marker = (dots) => ({ size: dots.map((dot) => dot.size), opacity: 1, line: { width: 0 } });
  const xaxis = {
    ...sideAxis(columns, 150, "then it also has"),
    range: [-0.6, columns.size - 0.4],
    tickangle: -50,
  };
  const yaxis = { ...sideAxis(rows, labelWidth, "If a basket has"), range: [rows.size - 0.4, -0.6] };
  drawDots("plane", rules, dotOf, marker, { xaxis, yaxis }, view);
  byId("plane-note").textContent =
    `${whole(rules.length)} of ${counted(view.rules.length, "rule")}, starting from the best.`;
}
