// The rule graph: lines run from the "if" items into a rule, and on to the "then" items. It is a
// grid of equal rows with the lines stretched between its columns, so it fits any width unmeasured.

import { detailIn } from "./detail.js";
import { byId, html, replace, svg } from "./dom.js";
import { counted, percent, whole } from "./format.js";
import { layOut, rulesToGraph } from "./layout.js";
import { bandOf } from "./rules.js";
import { tooltipOf } from "./tooltip.js";
import { itemButton, markButton } from "./words.js";

const cell = (side, row, child) =>
  html("div", { class: side, style: `grid-row: ${row + 1}` }, child);

function lines(side, layout, view) {
  const paths = [...layout.middle].reverse().flatMap(([rule, row]) =>
    rule[side].map((item) => {
      const ends = [layout[side].get(item) + 0.5, row + 0.5];
      const [from, to] = side === "pre" ? ends : ends.reverse();
      return svg("path", {
        class: rule === view.marked && "marked",
        d: `M0,${from} C1,${from} 1,${to} 2,${to}`,
        stroke: bandOf(rule, view.report.bands).colour,
      });
    }),
  );
  const box = {
    viewBox: `0 0 2 ${layout.rows}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  };
  return html(
    "div",
    { class: `lines ${side}-lines`, style: `grid-row: 1 / span ${layout.rows}` },
    svg("svg", box, paths),
  );
}

function pill(rule, view) {
  const { colour, ink } = bandOf(rule, view.report.bands);
  const look = {
    class: "pill",
    style: `background: ${colour}; color: ${ink}`,
    ...tooltipOf(() => rule),
  };
  const place = html("small", {}, `${view.placeOf.get(rule)}. `);
  return markButton(rule, "graph", view, look, place, percent(rule.confidence));
}

export function drawGraph(view) {
  const first = rulesToGraph(view.rules, view.isNarrow ? 6 : 12);
  const layout = layOut(view.withMarked(first));
  const items = (side) =>
    [...layout[side]].map(([item, row]) => cell(side, row, itemButton(item, side, view)));
  const pills = [...layout.middle].map(([rule, row]) => cell("middle", row, pill(rule, view)));
  replace(
    "graph",
    lines("pre", layout, view),
    lines("post", layout, view),
    pills,
    items("pre"),
    items("post"),
  );
  replace("graph-detail", detailIn("graph", view));
  byId("graph").classList.toggle("has-mark", Boolean(view.marked));
  byId("graph-note").textContent =
    `${whole(layout.middle.size)} of ${counted(view.rules.length, "rule")}, in order, one for each ` +
    `set of items${layout.middle.size > first.length ? ", and the marked rule" : ""}. ` +
    "Lines that join mean “and”.";
}
