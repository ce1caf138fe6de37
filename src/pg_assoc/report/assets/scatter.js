// The scatter: support across, confidence up, lift as colour. Places are percentages of the plot.

import { evenAxis, spreadingAxis } from "./axes.js";
import { detailIn } from "./detail.js";
import { html, replace, svg } from "./dom.js";
import { bandOf } from "./rules.js";
import { tooltipOf } from "./tooltip.js";

// How far from a dot, in pixels, a finger may land.
const REACH = 24;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const tickText = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 4 })
  .format;
const along = (share) => `${(share * 100).toFixed(2)}%`;

function grid(across, up) {
  const [xs, ys] = [
    across.ticks.map((t) => along(across.at(t))),
    up.ticks.map((t) => along(1 - up.at(t))),
  ];
  return [
    ...xs.map((x) => svg("line", { x1: x, x2: x, y1: 0, y2: "100%" })),
    ...ys.map((y) => svg("line", { x1: 0, x2: "100%", y1: y, y2: y })),
    ...xs.map((x, n) =>
      svg("text", { class: "x", x, y: "100%", dy: 16 }, tickText(across.ticks[n])),
    ),
    ...ys.map((y, n) => svg("text", { class: "y", x: -6, y, dy: 4 }, tickText(up.ticks[n]))),
  ];
}

// Of dots in one place the marked one wins, so that a second press drops the mark.
function nearest(dots, marked, { clientX, clientY, currentTarget }) {
  const box = currentTarget.getBoundingClientRect();
  let [found, least] = [undefined, REACH];
  for (const { rule, x, y } of dots) {
    const away = Math.hypot(box.x + x * box.width - clientX, box.y + y * box.height - clientY);
    const distance = rule === marked ? away - 3 : away;
    if (distance < least) [found, least] = [rule, distance];
  }
  return found;
}

function listeners(dots, view) {
  const { rules, marked, placeOf } = view;
  const ruleAt = (event) => nearest(dots, marked, event);
  const click = (event) => {
    const rule = ruleAt(event);
    if (rule) view.toggleMark(rule, "scatter");
  };
  const keydown = (event) => {
    const isPress = event.key === "Enter" || event.key === " ";
    if (!(isPress || STEPS[event.key]) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next =
      marked && !isPress ? rules[placeOf.get(marked) - 1 + STEPS[event.key]] : (marked ?? rules[0]);
    if (next) view.toggleMark(next, "scatter");
  };
  return { click, keydown, ...tooltipOf(ruleAt) };
}

export function drawScatter(view) {
  const { rules, marked, report } = view;
  const across = spreadingAxis(
    rules.map((rule) => rule.support),
    view.isNarrow ? 4 : 6,
  );
  const up = evenAxis(
    rules.map((rule) => rule.confidence),
    7,
  );
  const dots = rules.map((rule) => ({
    rule,
    x: across.at(rule.support),
    y: 1 - up.at(rule.confidence),
  }));
  const r = rules.length > 300 ? 3 : 5;
  const circle = ({ x, y }, attributes) =>
    svg("circle", { cx: along(x), cy: along(y), ...attributes });
  const filled = (dot) =>
    circle(dot, { class: "point", r, fill: bandOf(dot.rule, report.bands).colour });
  const own = dots.find((dot) => dot.rule === marked);
  const picture = svg(
    "svg",
    { "aria-hidden": "true" },
    grid(across, up),
    // The first rules are drawn last, on top.
    dots.map(filled).reverse(),
    own && circle(own, { class: "ring", r: r + 5, fill: bandOf(marked, report.bands).colour }),
  );
  const plot = {
    class: marked ? "plot has-mark" : "plot",
    role: "application",
    tabindex: 0,
    "data-id": "plot",
    "aria-label": "A dot for each rule. The arrow keys mark one after another.",
  };
  replace("scatter", html("div", { ...plot, ...listeners(dots, view) }, picture));
  replace("scatter-detail", detailIn("scatter", view));
}
