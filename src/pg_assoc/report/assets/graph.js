// The rule graph: lines run from the "if" items into a rule, and arrows on to the "then" items.

const GRAPH_ROW = 30;
const GRAPH_TOP = 42;
const GRAPH_FONT = 13;
const RULE_RADIUS = 23;

const rowY = (row) => GRAPH_TOP + row * GRAPH_ROW;

function curve(x1, y1, x2, y2, colour) {
  const bend = (x1 + x2) / 2;
  const d = `M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2},${y2}`;
  return svg("path", { class: "link", d, stroke: colour });
}

function pressable(label, press) {
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
  return { role: "button", tabindex: 0, "aria-label": label, click: press, keydown };
}

function ruleShape(rule, layout, { left, centre, right }, view) {
  const y = rowY(layout.middle.get(rule));
  const { colour, ink } = rule.band;
  const pill = (radius, height, attributes) =>
    svg("rect", {
      x: centre - radius, y: y - height / 2, width: 2 * radius, height, rx: height / 2, ...attributes,
    });
  const arrow = (item) => {
    const tip = rowY(layout.post.get(item));
    return [
      curve(centre + RULE_RADIUS, y, right - 10, tip, colour),
      svg("path", { class: "arrow", d: `M${right - 1},${tip} l-10,-5 v10 z`, fill: colour }),
    ];
  };
  const label = `If ${sideName(rule.pre)} then ${sideName(rule.post)}`;
  return svg(
    "g",
    { class: "rule", ...pressable(label, () => view.selectRule(rule)) },
    ...rule.pre.map((item) => curve(left, rowY(layout.pre.get(item)), centre - RULE_RADIUS, y, colour)),
    ...rule.post.flatMap(arrow),
    pill(RULE_RADIUS, 20, { fill: colour }),
    pill(RULE_RADIUS + 3, 26, { class: "ring" }),
    svg("text", { x: centre, y, style: `fill: ${ink}` }, percent(rule.confidence)),
  );
}

function itemShape(item, x, y, width, view) {
  const name = itemName(item);
  const look = item === view.item ? "node chosen" : "node";
  return svg(
    "g",
    { class: look, ...pressable(name, () => view.chooseItem(item)) },
    svg("title", {}, name),
    svg("rect", { x, y: y - 12, width, height: 24, rx: 5 }),
    svg("text", { x: x + 8, y }, shorten(name, width - 15, GRAPH_FONT)),
  );
}

// Pointing at an item or a rule fades whatever it has nothing to do with.
function fadeOnHover(shapes) {
  for (const { shape, rules } of shapes) {
    shape.addEventListener("mouseenter", () => {
      for (const other of shapes) {
        other.shape.classList.toggle("faded", !other.rules.some((rule) => rules.includes(rule)));
      }
    });
    shape.addEventListener("mouseleave", () => {
      shapes.forEach((other) => other.shape.classList.remove("faded"));
    });
  }
}

let graphedRules = new Map();

function drawGraph(view) {
  const graph = byId("graph");
  const { rules, layout } = readableGraph(view.rules);
  const width = graph.clientWidth;
  const columnWidth = (side) => {
    const widths = distinct(rules, side).map((item) => textWidth(itemName(item), GRAPH_FONT) + 16);
    return Math.min(width * 0.32, Math.max(140, ...widths));
  };
  const left = 1 + columnWidth("pre");
  const right = width - 1 - columnWidth("post");
  const columns = { left, right, centre: left + (right - left) * 0.56 };

  graphedRules = new Map(rules.map((rule) => [rule, ruleShape(rule, layout, columns, view)]));
  for (const [rule, shape] of graphedRules) {
    shape.addEventListener("mousemove", (event) => showTooltip(rule, event));
    shape.addEventListener("mouseleave", hideTooltip);
  }
  const itemColumn = (side, x, boxWidth) =>
    [...layout[side]].map(([item, row]) => ({
      shape: itemShape(item, x, rowY(row), boxWidth, view),
      rules: rules.filter((rule) => rule[side].includes(item)),
    }));
  const shapes = [
    ...rules.map((rule) => ({ shape: graphedRules.get(rule), rules: [rule] })).reverse(),
    ...itemColumn("pre", 1, left - 1),
    ...itemColumn("post", right, width - 1 - right),
  ];
  fadeOnHover(shapes);

  const heading = (x, text, anchor = "start") =>
    svg("text", { class: "heading", x, y: 12, "text-anchor": anchor }, text);
  graph.setAttribute("height", rowY(layout.rows) - 14);
  graph.replaceChildren(
    heading(1, "If a basket has"),
    heading(columns.centre, "this often", "middle"),
    heading(right, "then it also has"),
    ...shapes.map(({ shape }) => shape),
  );
  byId("graph-note").textContent =
    `The best ${whole(rules.length)} of ${counted(view.rules.length, "rule")}, ` +
    "one for each set of items. Lines that join at a percentage mean “and”.";
}

function markInGraph(view) {
  graphedRules.forEach((shape, rule) => shape.classList.toggle("selected", rule === view.selected));
}
