// Holds the one state, keeps the address in step with it, and draws the page from it.

import { unpackedCatalog } from "./catalog.js";
import { byId } from "./dom.js";
import { drawExplorer, setUpExplorer } from "./explorer.js";
import { keepingPlace, listenForArrows, listenForPointer } from "./focus.js";
import { drawParts, partInBrief, setUpParts } from "./parts.js";
import { unpacked } from "./rules.js";
import { savedAddress, savePage } from "./saving.js";
import { filtersInBrief } from "./selection.js";
import { changed, fromAddress, toAddress, whatIsLost } from "./state.js";

const data = JSON.parse(byId("data").textContent);
// The page of answers has a catalog of products. A report of rules is only the explorer.
const report = { ...unpacked(data), catalog: data.catalog && unpackedCatalog(data.catalog) };
const [draw, inBrief] = report.catalog ? [drawParts, partInBrief] : [drawExplorer, filtersInBrief];
// As in narrow.css.
const narrow = matchMedia("screen and (max-width: 759px)");
// Inside a notebook the page has no address of its own.
const hasAddress = location.protocol !== "about:";
let page;
let lastTypedIn;

function show(state, isPrinting = false) {
  page = { state, report, change, isPrinting, isNarrow: narrow.matches && !isPrinting };
  keepingPlace(() => draw(page));
}

// Typing in one field is one step for Back, and not a step for each letter.
function change(changes, typedIn) {
  const state = changed(page.state, changes, report);
  const address = toAddress(state, report);
  if (hasAddress && address !== toAddress(page.state, report)) {
    history[typedIn && typedIn === lastTypedIn ? "replaceState" : "pushState"](null, "", address);
    lastTypedIn = typedIn;
  }
  byId("lost").textContent = "";
  show(state);
}

function followAddress() {
  lastTypedIn = undefined;
  byId("lost").textContent = whatIsLost(location.hash, report);
  show(fromAddress(location.hash, report));
}

if (hasAddress && savedAddress && !location.href.includes("#")) {
  history.replaceState(null, "", savedAddress);
}
if (report.catalog) setUpParts(change);
if (report.groups.length) setUpExplorer(report);
listenForArrows();
listenForPointer();
followAddress();
byId("address-hint").hidden = !hasAddress;
byId("save").addEventListener("click", () =>
  savePage(toAddress(page.state, report), inBrief(page)),
);
byId("print").addEventListener("click", () => print());
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => show(page.state, true));
addEventListener("afterprint", () => show(page.state));
narrow.addEventListener("change", () => show(page.state, page.isPrinting));
