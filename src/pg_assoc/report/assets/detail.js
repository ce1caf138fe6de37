// The marked rule in full. It stands in the view where it was marked.

import { html, strong, swatch } from "./dom.js";
import { counted, percent, ratio, whole } from "./format.js";
import { bandOf } from "./rules.js";
import { NO_MARK } from "./state.js";
import { itemText, withPluses } from "./words.js";

const bar = (share, colour) =>
  html(
    "div",
    { class: "bar" },
    html("div", { style: `width: ${share * 100}%; background: ${colour}` }),
  );

// If this group lacks the rule, or the filters hide it, there is no row or dot to stand by.
export const homeOfDetail = (view) =>
  view.marked ? view.state.markedIn : view.state.mark && "top";

export function detailIn(where, view) {
  if (homeOfDetail(view) !== where) return false;
  const { marked, report, state } = view;
  const [pre, post] = JSON.parse(state.mark).map((side) =>
    html("strong", {}, withPluses(side.map((item) => itemText(item, view)))),
  );
  const close = { type: "button", class: "close", click: () => view.change(NO_MARK) };
  return html(
    "div",
    { id: "detail", role: "group", "aria-label": "The marked rule" },
    html("button", close, "Close"),
    html("p", {}, "If a basket has ", pre, ", then it also has ", post),
    html(
      "div",
      { class: "beside" },
      marked ? inWords(marked, report) : lacking(view),
      inGroups(view),
    ),
  );
}

function inWords(rule, report) {
  const usual = rule.confidence / rule.lift;
  const holders = counted(Math.round(rule.count / rule.confidence), "basket");
  const noun = rule.lift < 1 ? "fewer basket" : "extra basket";
  const difference = strong(counted(Math.round(Math.abs(rule.leverage)), noun));
  const times = strong(`${ratio(rule.lift)} times`);
  return html(
    "div",
    { class: "words" },
    html(
      "p",
      {},
      strong(percent(rule.confidence)),
      ` of the time: ${whole(rule.count)} of ${holders}.`,
    ),
    bar(rule.confidence, bandOf(rule, report.bands).colour),
    html("p", {}, strong(percent(usual)), " is usual among all baskets."),
    bar(usual, "#8a94a1"),
    html("p", {}, "That is ", times, " the usual rate, or ", difference, " compared with chance."),
  );
}

// A group may lack a rule only because it missed a threshold, so no figure is made up for it.
const whyAbsent = (group) =>
  group.total > group.rules.length ? "not among its rules on this page" : "not among its rules";

function lacking({ group, state }) {
  const why = group.byKey.has(state.mark) ? "the filters hide this rule" : whyAbsent(group);
  return html("p", { class: "words" }, group.name && `${group.name}: `, `${why}.`);
}

function inGroups({ report, state }) {
  if (report.groups.length < 2) return false;
  const row = (group) => {
    const rule = group.byKey.get(state.mark);
    const cells = rule
      ? [
          html("td", {}, percent(rule.confidence)),
          html("td", {}, ratio(rule.lift), swatch(bandOf(rule, report.bands))),
          html("td", {}, whole(rule.count)),
        ]
      : html("td", { colspan: 3, class: "absent" }, whyAbsent(group));
    const current = { "aria-current": group.key === state.group && "true" };
    return html("tr", current, html("th", { scope: "row" }, group.name), cells);
  };
  const titles = [report.groupColumns.join(", "), "How often", "Times usual", "Baskets"];
  const head = html(
    "tr",
    {},
    titles.map((title) => html("th", { scope: "col" }, title)),
  );
  const table = html(
    "table",
    {},
    html("thead", {}, head),
    html("tbody", {}, report.groups.map(row)),
  );
  return html(
    "div",
    { id: "in-groups", tabindex: 0, role: "group", "aria-label": "In each group" },
    table,
  );
}
