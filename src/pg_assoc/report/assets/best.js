// The first few rules, as sentences.

import { isBestFirst, ORDERS } from "./columns.js";
import { detailIn } from "./detail.js";
import { byId, html, replace } from "./dom.js";
import { whole } from "./format.js";
import { figures, itemButtons, markableRow } from "./words.js";

const FEW = 5;

export function drawBest(view) {
  const { order } = view.state;
  const sentence = (rule) => {
    const { button, attributes } = markableRow(rule, "best", view);
    const [pre, post] = ["pre", "post"].map((side) => itemButtons(rule, side, view));
    const sides = html("p", {}, "If a basket has ", pre, " then it also has ", post);
    const words = html("div", {}, sides, html("p", {}, figures(rule), extra(rule), "."));
    return html(
      "li",
      {},
      html("div", attributes, button, words),
      rule === view.marked && detailIn("best", view),
    );
  };
  // It is what the rules are ranked by, and the reason for their order would not show otherwise.
  const extra = ({ leverage }) => order.endsWith("leverage") && ` (${whole(leverage)} extra)`;
  byId("best-title").textContent = isBestFirst(order) ? "The best rules" : "The first rules";
  byId("best-note").textContent = `By ${ORDERS.get(order)}.`;
  replace("best", view.withMarked(view.rules.slice(0, FEW)).map(sentence));
}
