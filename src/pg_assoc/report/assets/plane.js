// The plane graph: a row for each left side, a column for each right side, a dot for each rule.

import { detailIn } from "./detail.js";
import { byId, html, replace } from "./dom.js";
import { counted, whole } from "./format.js";
import { bandOf, keyOfSides } from "./rules.js";
import { tooltipOf } from "./tooltip.js";
import { itemText, markButton, withPluses } from "./words.js";

const sideKey = (items) => JSON.stringify([...items].sort());

// The sides of the first rules, for as long as there is room, and those of the marked one.
function sidesToDraw({ rules, marked }, mostRows, mostColumns) {
  const [rows, columns] = [new Map(), new Map()];
  const add = (rule) => {
    rows.set(sideKey(rule.pre), rule.pre);
    columns.set(sideKey(rule.post), rule.post);
  };
  for (const rule of rules) {
    if (rows.size === mostRows && columns.size === mostColumns) break;
    const hasRow = rows.size < mostRows || rows.has(sideKey(rule.pre));
    if (hasRow && (columns.size < mostColumns || columns.has(sideKey(rule.post)))) add(rule);
  }
  if (marked) add(marked);
  return [[...rows.values()], [...columns.values()]];
}

export function drawPlane(view) {
  const [rows, columns] = sidesToDraw(view, ...(view.isNarrow ? [8, 4] : [10, 7]));
  const grid = rows.map((pre) =>
    columns
      .map((post) => view.group.byKey.get(keyOfSides(pre, post)))
      .map((rule) => view.placeOf.has(rule) && rule),
  );
  const drawn = grid.flat().filter(Boolean);
  const mostBaskets = Math.max(...drawn.map((rule) => rule.count));
  const label = (items) => html("div", {}, withPluses(items.map((item) => itemText(item, view))));
  const dot = (rule) => {
    const size = Math.max(8, 24 * Math.sqrt(rule.count / mostBaskets));
    const style = `width: ${size}px; background: ${bandOf(rule, view.report.bands).colour}`;
    return markButton(
      rule,
      "plane",
      view,
      { class: "dot", ...tooltipOf(() => rule) },
      html("span", { style }),
    );
  };
  const row = (rules, n) => {
    const detail = rules.includes(view.marked) && detailIn("plane", view);
    const cells = rules.map((rule) => html("td", {}, rule && dot(rule)));
    return [
      html("tr", {}, html("th", { scope: "row" }, label(rows[n])), cells),
      detail &&
        html("tr", { class: "holder" }, html("td", { colspan: columns.length + 1 }, detail)),
    ];
  };
  const corner = html("th", { scope: "col", class: "corner" }, "If ↓ then →");
  const head = html(
    "tr",
    {},
    corner,
    columns.map((post) => html("th", { scope: "col" }, label(post))),
  );
  replace("plane", html("thead", {}, head), html("tbody", {}, grid.flatMap(row)));
  byId("plane-note").textContent =
    `${whole(drawn.length)} of ${counted(view.rules.length, "rule")}, from the first. ` +
    "A bigger dot means more baskets.";
}
