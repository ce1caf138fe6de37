// The parts of the page of answers, of which one is shown at a time.

import { byId } from "./dom.js";
import { drawExplorer } from "./explorer.js";
import { drawProduct, setUpProduct } from "./product.js";
import { filtersInBrief } from "./selection.js";
import { PARTS } from "./state.js";

const changesOf = (link) =>
  Object.fromEntries(new URLSearchParams(link.getAttribute("href").slice(1)));

export function drawParts(page) {
  const { part } = page.state;
  for (const each of PARTS) byId(`${each}-part`).hidden = each !== part;
  for (const link of byId("parts").children) {
    link.ariaCurrent = changesOf(link).part === part ? "page" : null;
  }
  if (part === "product") drawProduct(page);
  if (part === "rules" && page.report.groups.length) drawExplorer(page);
}

// For the name of a file.
export function partInBrief(page) {
  const { part, product } = page.state;
  return part === "rules"
    ? [part, ...filtersInBrief(page)]
    : [(part === "product" && product) || part];
}

// The links are followed here, since inside a notebook they would lead away from the page.
export function setUpParts(change) {
  setUpProduct(change);
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const changes = changesOf(link);
    change(changes);
    if (!("product" in changes)) return;
    byId("product-name").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}
