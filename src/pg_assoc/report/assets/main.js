// Holds the one state, keeps the address in step with it, and draws every view from it.

import { drawBest } from "./best.js";
import { drawControls, setUpControls } from "./controls.js";
import { detailIn } from "./detail.js";
import { byId, replace } from "./dom.js";
import { keepingPlace, listenForArrows } from "./focus.js";
import { drawGraph } from "./graph.js";
import { drawPlane } from "./plane.js";
import { unpacked } from "./rules.js";
import { drawScatter } from "./scatter.js";
import { selection, whyNone } from "./selection.js";
import { changed, fromAddress, NO_MARK, toAddress } from "./state.js";
import { drawTable, explainColumns } from "./table.js";
import { hideTooltip } from "./tooltip.js";

const report = unpacked(JSON.parse(byId("data").textContent));
// As in page.css.
const narrow = matchMedia("screen and (max-width: 759px)");
let view;
let lastTypedIn;

function show(state, isPrinting = false) {
  const isNarrow = narrow.matches && !isPrinting;
  view = { ...selection(state, report), isNarrow, isPrinting, change, toggleMark };
  const hasRules = view.rules.length > 0;
  hideTooltip();
  keepingPlace(() => {
    drawControls(view);
    replace("top-detail", detailIn("top", view));
    byId("nothing").textContent = hasRules ? "" : whyNone(view);
    byId("views").hidden = !hasRules;
    if (!hasRules) byId("views").querySelector("#detail")?.remove();
    else for (const draw of [drawBest, drawGraph, drawTable, drawPlane, drawScatter]) draw(view);
  });
}

// Typing in one field is one step for Back, and not a step for each letter.
function change(changes, typedIn) {
  const state = changed(view.state, changes, report);
  const address = toAddress(state, report);
  // Inside a notebook the page has no address of its own.
  if (location.protocol !== "about:" && address !== toAddress(view.state, report)) {
    history[typedIn && typedIn === lastTypedIn ? "replaceState" : "pushState"](null, "", address);
    lastTypedIn = typedIn;
  }
  show(state);
}

function toggleMark(rule, markedIn) {
  change(rule === view.marked ? NO_MARK : { mark: rule.key, markedIn });
  byId("detail")?.scrollIntoView({ block: "nearest" });
  const said = [...document.querySelectorAll("#detail .words p")];
  byId("spoken").textContent = said.map((line) => line.textContent).join(" ");
}

function followAddress() {
  lastTypedIn = undefined;
  show(fromAddress(location.hash, report));
}

setUpControls(report, () => view);
explainColumns();
listenForArrows();
followAddress();
addEventListener("popstate", followAddress);
addEventListener("keydown", ({ key }) => key === "Escape" && view.state.mark && change(NO_MARK));
addEventListener("scroll", hideTooltip);
addEventListener("beforeprint", () => show(view.state, true));
addEventListener("afterprint", () => show(view.state));
narrow.addEventListener("change", () => show(view.state, view.isPrinting));
byId("to-table").addEventListener("click", () => byId("table-view").scrollIntoView());
