// What a state shows: one list of rules, in one order, from which every view draws.

import { comparing } from "./columns.js";
import { counted, itemName, someOf, whole } from "./format.js";
import { matches } from "./rules.js";
import { phrasesOf } from "./search.js";
import { groupOf, markedRule, NO_FILTERS } from "./state.js";

export function selection(state, report) {
  const group = groupOf(state, report);
  const rules = group.rules.filter(matches(state, report)).sort(comparing(state.order));
  const placeOf = new Map(rules.map((rule, n) => [rule, n + 1]));
  const marked = markedRule(state, report);
  return {
    ...{ state, report, group, rules, marked, placeOf },
    // Some of the rules, and the marked one in its place.
    withMarked: (some) =>
      marked && !some.includes(marked)
        ? [...some, marked].sort((a, b) => placeOf.get(a) - placeOf.get(b))
        : some,
  };
}

export function tally({ rules, group, report }) {
  const source = group.baskets === null ? "" : `, from ${counted(group.baskets, "basket")}`;
  const leftOut = report.groupColumns.length ? group.total - group.rules.length : 0;
  const rest = leftOut ? `; ${whole(leftOut)} more of this group left out` : "";
  return `${whole(rules.length)} of ${counted(group.rules.length, "rule")}${source}${rest}`;
}

function itemFilters({ pre, post, search }, report) {
  const sought = ({ text, isExact }) => (isExact ? `“${text}”` : `an item like “${text}”`);
  return [
    pre !== null && `“${itemName(pre)}” under “if”`,
    post !== null && `“${itemName(post)}” under “then”`,
    ...phrasesOf(search, report.index).map(sought),
  ].filter(Boolean);
}

function allFilters(state, report) {
  const { minCount, minPercent, minLift, maxItems, categories } = state;
  return [
    ...itemFilters(state, report),
    minCount !== null && `at least ${counted(minCount, "basket")}`,
    minPercent !== null && `at least ${minPercent}% of the time`,
    minLift !== null && `at least ${minLift} times usual`,
    maxItems !== null && `at most ${counted(maxItems, "item")}`,
    { hidden: "no category", only: "a category" }[categories],
  ].filter(Boolean);
}

// For the name of a file.
export function filtersInBrief({ state, report }) {
  const group = report.groupColumns.length ? [groupOf(state, report).name] : [];
  return [...group, ...allFilters(state, report)];
}

// For a print, which has no controls to show it.
export function filtersInWords({ state, group, report }) {
  const filters = allFilters(state, report);
  const place = report.groupColumns.length
    ? `${report.groupColumns.join(", ")}: ${group.name}. `
    : "";
  return place + (filters.length ? `Only rules with ${filters.join(", ")}.` : "");
}

export function whyNone({ state, group, report }) {
  const { pre, post, search } = state;
  const hasItems = matches({ ...NO_FILTERS, pre, post, search }, report);
  const passes = matches(state, report);
  const others = report.groups.filter((each) => each.rules.some(passes));
  const elsewhere = others.length ? ` Some match in: ${someOf(others.map((g) => g.name))}.` : "";
  // The page of answers holds only the rules that passed thresholds which the reader never chose.
  const isCut = report.catalog || group.total > group.rules.length;
  const where = `${report.groupColumns.length ? ` of ${group.name}` : ""}${isCut ? " on this page" : ""}`;
  if (group.rules.some(hasItems)) {
    return `No rule${where} passes these filters. Loosen one, or press Clear.${elsewhere}`;
  }
  const mayBeSeveral = phrasesOf(search, report.index).some(
    ({ text, items }) => !items.size && text.includes(" "),
  );
  const advice = mayBeSeveral ? " To search for several items, put + between them." : "";
  const instead = report.catalog ? " “Look up a product” covers rarer products too." : "";
  const sought = itemFilters(state, report).join(" and ");
  return `No rule${where} has ${sought}.${advice}${elsewhere}${instead}`;
}
