// The first few findings, as sentences.

import { isBestFirst, ORDERS } from "./columns.js";
import { detailIn } from "./detail.js";
import { byId, html, replace } from "./dom.js";
import { percent, whole } from "./format.js";
import { otherWayRound } from "./rules.js";
import { figures, itemButtons, markableRow } from "./words.js";

const FEW = 5;

// A rule that has two items of a better one tells the same story: reversed, or with an item more.
function oneForEachFinding(rules) {
  const chosen = [];
  const repeats = (rule, better) => rule.items.filter((i) => better.items.includes(i)).length > 1;
  for (const rule of rules) {
    if (!chosen.some((better) => repeats(rule, better))) chosen.push(rule);
    if (chosen.length === FEW) break;
  }
  return chosen;
}

const reverse = (rule) =>
  rule.pre.length > 0 && [
    " ",
    html("span", { class: "unbroken" }, `Other way round: ${percent(otherWayRound(rule))}.`),
  ];

export function drawBest(view) {
  const { order } = view.state;
  const sentence = (rule) => {
    const { button, attributes } = markableRow(rule, "best", view);
    const [pre, post] = ["pre", "post"].map((side) => itemButtons(rule, side, view));
    const sides = html("p", {}, "If a basket has ", pre, " then it also has ", post);
    const words = html(
      "div",
      {},
      sides,
      html("p", {}, figures(rule), extra(rule), ".", reverse(rule)),
    );
    return html(
      "li",
      {},
      html("div", attributes, button, words),
      rule === view.marked && detailIn("best", view),
    );
  };
  // It is what the rules are ranked by, and the reason for their order would not show otherwise.
  const extra = ({ leverage }) => order.endsWith("leverage") && ` (${whole(leverage)} extra)`;
  const isBest = isBestFirst(order);
  const first = isBest ? oneForEachFinding(view.rules) : view.rules.slice(0, FEW);
  byId("best-title").textContent = isBest ? "The best rules" : "The first rules";
  byId("best-note").textContent =
    `By ${ORDERS.get(order)}${isBest ? ", one for each finding" : ""}.`;
  replace("best", view.withMarked(first).map(sentence));
}
