// The form. Each control has the name of the part of the state that it shows.

import { isBestFirst, ORDERS } from "./columns.js";
import { asCsv } from "./csv.js";
import { byId, html, replace, swatch } from "./dom.js";
import { alphabetical, itemName } from "./format.js";
import { itemsOn } from "./rules.js";
import { download } from "./saving.js";
import { filtersInBrief, filtersInWords, tally } from "./selection.js";
import { NO_FILTERS, NO_MARK } from "./state.js";

// Typing is faster than thousands of dots can be drawn.
const PAUSE_MS = 150;
const SIDES = ["pre", "post"];

const fields = () => [...byId("filters").elements].filter((field) => field.name);
const option = (value, text) => html("option", { value }, text);

// An item may be any text, the empty one too, so its option holds it as JSON.
const written = (name, value) =>
  SIDES.includes(name) ? JSON.stringify(value) : String(value ?? "");

function read({ name, value, type }) {
  if (SIDES.includes(name)) return JSON.parse(value);
  if (type === "number") return value ? Number(value) : null;
  return value;
}

function listItems(side, { group, state, report }) {
  const list = byId(side);
  const listed = JSON.stringify([group.key, state[side], state.categories]);
  if (list.dataset.listed === listed) return;
  list.dataset.listed = listed;
  const rules = group.rules.filter((rule) => !(rule.hasCategory && state.categories === "hidden"));
  // The chosen item stays on the list, so that it can be followed from group to group.
  const items = new Set([...itemsOn(side, rules), ...(state[side] === null ? [] : [state[side]])]);
  const name = (item) => itemName(item) + (report.categories.has(item) ? " (category)" : "");
  const options = [...items]
    .sort(alphabetical)
    .map((item) => option(written(side, item), name(item)));
  replace(side, option("null", "any item"), options);
}

// The browser gives no value for text such as "2-", which would otherwise pass for an empty box.
function tellOfBadNumbers() {
  const bad = fields().filter((field) => field.validity.badInput);
  for (const field of fields()) field.ariaInvalid = bad.includes(field) ? "true" : null;
  const told = (field) =>
    `“${field.labels[0].textContent.trim()}” is not a number, and is not used.`;
  byId("bad-numbers").textContent = bad.map(told).join(" ");
}

export function drawControls(view) {
  const { state } = view;
  for (const side of SIDES) listItems(side, view);
  for (const field of fields()) {
    // What is being typed, such as "2.", must not be rewritten.
    const isSame = field.tagName === "INPUT" && read(field) === state[field.name];
    if (!isSame) field.value = written(field.name, state[field.name]);
  }
  tellOfBadNumbers();
  const folded = Object.keys(NO_FILTERS).filter(
    (name) => name !== "search" && state[name] !== NO_FILTERS[name],
  );
  byId("more").textContent = folded.length ? `Filters (${folded.length})` : "Filters";
  byId("tally").textContent = tally(view);
  byId("in-words").textContent = filtersInWords(view);
  byId("download").disabled = !view.rules.length;
}

// `current` gives the view as it is now.
export function setUpControls(report, current) {
  if (byId("group"))
    replace(
      "group",
      report.groups.map((group) => option(group.key, group.name)),
    );
  const orders = (areBest) =>
    [...ORDERS].filter(([order]) => isBestFirst(order) === areBest).map((each) => option(...each));
  replace("order", orders(true), html("optgroup", { label: "Other orders" }, orders(false)));
  replace(
    "bands",
    report.bands.map((band) => html("span", {}, swatch(band), band.label, " ")),
  );

  let timer;
  const apply = (typedIn) => {
    clearTimeout(timer);
    current().change(
      Object.fromEntries(fields().map((field) => [field.name, read(field)])),
      typedIn,
    );
  };
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    if (target.tagName === "INPUT") timer = setTimeout(apply, PAUSE_MS, target.name);
    else apply();
  });
  byId("clear").addEventListener("click", () => {
    clearTimeout(timer);
    byId("filters").reset();
    current().change({ ...NO_FILTERS, ...NO_MARK, order: report.order });
  });
  byId("more").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-expanded", byId("filters").classList.toggle("unfolded"));
  });
  byId("download").addEventListener("click", () =>
    download(asCsv(current()), ["rules", ...filtersInBrief(current())], "csv"),
  );
}
