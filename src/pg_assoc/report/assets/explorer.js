// The explorer of rules: its filters and its five views, all drawn from one view of the state.

import { drawBest } from "./best.js";
import { drawControls, setUpControls } from "./controls.js";
import { detailIn } from "./detail.js";
import { byId, replace } from "./dom.js";
import { bringIntoSight } from "./focus.js";
import { drawGraph } from "./graph.js";
import { drawPlane } from "./plane.js";
import { drawScatter } from "./scatter.js";
import { selection, whyNone } from "./selection.js";
import { NO_MARK } from "./state.js";
import { drawTable, explainColumns } from "./table.js";
import { hideTooltip } from "./tooltip.js";

let view;

// `page` has the state, the report, the way to change the state, and how the page is being shown.
export function drawExplorer(page) {
  view = { ...page, ...selection(page.state, page.report), toggleMark };
  const hasRules = view.rules.length > 0;
  hideTooltip();
  drawControls(view);
  replace("top-detail", detailIn("top", view));
  byId("nothing").textContent = hasRules ? "" : whyNone(view);
  byId("views").hidden = !hasRules;
  if (!hasRules) byId("views").querySelector("#detail")?.remove();
  else for (const draw of [drawBest, drawGraph, drawTable, drawPlane, drawScatter]) draw(view);
}

function toggleMark(rule, markedIn) {
  view.change(rule === view.marked ? NO_MARK : { mark: rule.key, markedIn });
  if (byId("detail")) bringIntoSight(byId("detail"));
  const said = [...document.querySelectorAll("#detail .words p")];
  byId("spoken").textContent = said.map((line) => line.textContent).join(" ");
}

export function setUpExplorer(report) {
  setUpControls(report, () => view);
  explainColumns();
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && byId("detail")?.getClientRects().length) view.change(NO_MARK);
  });
  addEventListener("scroll", hideTooltip);
  byId("to-table").addEventListener("click", () => byId("table-view").scrollIntoView());
}
