// The table: every matching rule, a page at a time.

import { COLUMNS, isBestFirst, MEASURES, RULE_ID, reversed, SIDES } from "./columns.js";
import { detailIn } from "./detail.js";
import { byId, html, replace, swatch } from "./dom.js";
import { whole } from "./format.js";
import { bandOf } from "./rules.js";
import { itemButtons, markableRow } from "./words.js";

const PAGE_ROWS = 20;
// Some twenty sheets. The print says so if there are more.
const PRINTED_ROWS = 500;

function heading({ key, title }, view) {
  const { order } = view.state;
  const isSorted = order === key || order === reversed(key);
  const direction = isBestFirst(key) === (order === key) ? "descending" : "ascending";
  const click = () => view.change({ order: order === key ? reversed(key) : key });
  // Chromium leaves a button out of the headings that it repeats on each sheet.
  const button = view.isPrinting
    ? html("span", {}, title)
    : html("button", { type: "button", "data-id": key, click }, title);
  return html("th", { scope: "col", class: key, "aria-sort": isSorted && direction }, button);
}

function rows(rule, view) {
  const { button, attributes } = markableRow(rule, "table", view);
  const cell = ({ key, title }, ...content) =>
    html("td", { class: key, "data-title": title }, ...content);
  const colour = ({ key }) => key === "lift" && swatch(bandOf(rule, view.report.bands));
  const detail = rule === view.marked && detailIn("table", view);
  return [
    html(
      "tr",
      attributes,
      html("td", { class: "number" }, button),
      SIDES.map((side) => cell(side, itemButtons(rule, side.key, view))),
      [...MEASURES, RULE_ID].map((each) => cell(each, each.text(rule[each.key]), colour(each))),
    ),
    detail && html("tr", { class: "holder" }, html("td", { colspan: COLUMNS.length + 1 }, detail)),
  ];
}

function pager(page, pages, position, view) {
  const step = (name, to) => {
    const isThere = to >= 1 && to <= pages;
    const click = (event) => {
      if (!isThere) return;
      view.change({ page: to });
      // A keyboard stays with its focus. Anyone else reads on from the first row.
      const isPast = byId("table-view").getBoundingClientRect().top < 0;
      if (isPast && event.pointerType) byId("table-view").scrollIntoView();
    };
    // A disabled button would drop the focus.
    return html(
      "button",
      { type: "button", "data-id": name, "aria-disabled": !isThere && "true", click },
      name,
    );
  };
  return [
    step("Previous", page - 1),
    html("span", { class: "position" }, position),
    step("Next", page + 1),
  ];
}

export function drawTable(view) {
  const { rules, isPrinting } = view;
  const size = isPrinting ? PRINTED_ROWS : PAGE_ROWS;
  const pages = Math.ceil(rules.length / size);
  const page = isPrinting ? 1 : Math.min(view.state.page, pages);
  const [first, end] = [(page - 1) * size, Math.min(page * size, rules.length)];
  const head = html(
    "tr",
    {},
    html("th", { scope: "col", class: "number" }, "#"),
    COLUMNS.map((column) => heading(column, view)),
  );
  replace("headings", head);
  const shown = view.withMarked(rules.slice(first, end));
  replace(
    "rows",
    shown.flatMap((rule) => rows(rule, view)),
  );
  const marked = shown.length > end - first ? ", and the marked rule" : "";
  const rest = isPrinting && pages > 1 ? ". Download CSV has them all." : "";
  const position = `${whole(first + 1)} to ${whole(end)} of ${whole(rules.length)}${marked}${rest}`;
  for (const id of ["pager-above", "pager-below"]) replace(id, pager(page, pages, position, view));
}

export function explainColumns() {
  const entry = ({ title, help }) => html("div", {}, html("dt", {}, title), html("dd", {}, help));
  replace("meanings", [...MEASURES, RULE_ID].map(entry));
}
