// What a state shows: one list of rules, in one order, from which every view draws.

import { comparing } from "./columns.js";
import { counted, itemName, someOf, whole } from "./format.js";
import { matches } from "./rules.js";
import { groupOf, NO_FILTERS } from "./state.js";

export function selection(state, report) {
  const group = groupOf(state, report);
  const rules = group.rules.filter(matches(state)).sort(comparing(state.order));
  const placeOf = new Map(rules.map((rule, n) => [rule, n + 1]));
  const marked = group.byKey.get(state.mark);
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

function itemFilters({ pre, post, search }) {
  return [
    pre !== null && `“${itemName(pre)}” under “if”`,
    post !== null && `“${itemName(post)}” under “then”`,
    search.trim() && `an item like “${search.trim()}”`,
  ].filter(Boolean);
}

// For a print, which has no controls to show it.
export function filtersInWords({ state, group, report }) {
  const { minCount, minPercent, minLift, maxItems, categories } = state;
  const filters = [
    ...itemFilters(state),
    minCount !== null && `at least ${counted(minCount, "basket")}`,
    minPercent !== null && `at least ${minPercent}% of the time`,
    minLift !== null && `at least ${minLift} times usual`,
    maxItems !== null && `at most ${counted(maxItems, "item")}`,
    { hidden: "no category", only: "a category" }[categories],
  ].filter(Boolean);
  const place = report.groupColumns.length
    ? `${report.groupColumns.join(", ")}: ${group.name}. `
    : "";
  return place + (filters.length ? `Only rules with ${filters.join(", ")}.` : "");
}

export function whyNone({ state, group, report }) {
  const hasItems = matches({
    ...NO_FILTERS,
    pre: state.pre,
    post: state.post,
    search: state.search,
  });
  const others = report.groups.filter((each) => each.rules.some(matches(state)));
  const elsewhere = others.length ? ` Some match in: ${someOf(others.map((g) => g.name))}.` : "";
  const isCut = group.total > group.rules.length;
  const where = `${report.groupColumns.length ? ` of ${group.name}` : ""}${isCut ? " on this page" : ""}`;
  if (group.rules.some(hasItems)) {
    return `No rule${where} passes these filters. Loosen one, or press Clear.${elsewhere}`;
  }
  return `No rule${where} has ${itemFilters(state).join(" and ")}.${elsewhere}`;
}
