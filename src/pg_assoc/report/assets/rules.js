// The rules as the page holds them, and the ways to filter and colour them.

import { alphabetical, groupName, shownPercent, shownRatio } from "./format.js";
import { indexOf, phrasesOf } from "./search.js";

// The same for a rule in every group.
export const keyOfSides = (pre, post) => JSON.stringify([[...pre].sort(), [...post].sort()]);

// This is count - count / lift. It goes by whole counts, so that rounding parts no rules that tie.
function extraBaskets(count, support, confidence, lift) {
  const baskets = Math.round(count / support);
  const [left, right] = [count / confidence, (confidence * baskets) / lift].map(Math.round);
  return (count * baskets - left * right) / baskets;
}

export function unpacked(data) {
  const categories = new Set(data.categories.map((code) => data.items[code]));
  const ruleOf = ([ruleid, left, right, count, support, confidence, lift, conviction]) => {
    const [pre, post] = [left, right].map((side) => side.map((code) => data.items[code]));
    const items = [...pre, ...post];
    return {
      ...{ ruleid, pre, post, items, count, support, confidence, lift },
      key: keyOfSides(pre, post),
      conviction: conviction === null ? null : Number(conviction),
      codes: [left, right],
      leverage: extraBaskets(count, support, confidence, lift),
      hasCategory: items.some((item) => categories.has(item)),
    };
  };
  const groups = data.groups.map(({ values, total, baskets, rules: packed }) => {
    const rules = packed.map(ruleOf);
    const byKey = new Map(rules.map((rule) => [rule.key, rule]));
    const [key, name] = [JSON.stringify(values), groupName(values)];
    return { key, name, values, total, baskets, rules, byKey };
  });
  groups.sort((a, b) => alphabetical(a.name, b.name));
  const bands = liftBands(groups.flatMap((group) => group.rules.map((rule) => rule.lift)));
  const { groupColumns, order } = data;
  return { groups, groupColumns, categories, bands, order, index: indexOf(data.items) };
}

// The confidence of the rule with its sides swapped, which need not be among the rules.
export function otherWayRound({ count, support, confidence, lift }) {
  return count / Math.round((confidence * count) / (support * lift));
}

export const itemsOn = (side, rules) => [...new Set(rules.flatMap((rule) => rule[side]))];

// A test of rules. Each phrase of the search must find one of the rule's items.
export function matches(filters, report) {
  const { pre, post, minCount, minPercent, minLift, maxItems, categories } = filters;
  const phrases = phrasesOf(filters.search, report.index);
  return (rule) =>
    (pre === null || rule.pre.includes(pre)) &&
    (post === null || rule.post.includes(post)) &&
    (minCount === null || rule.count >= minCount) &&
    (minPercent === null || shownPercent(rule.confidence) >= minPercent) &&
    (minLift === null || shownRatio(rule.lift) >= minLift) &&
    (maxItems === null || rule.items.length <= maxItems) &&
    categories !== (rule.hasCategory ? "hidden" : "only") &&
    phrases.every(({ items }) => rule.items.some((item) => items.has(item)));
}

// Each blue is darker than the last, so their order needs no colour vision.
const BLUES = [
  { colour: "#7fc4d1", ink: "#1c2430" },
  { colour: "#4a9fcf", ink: "#10161f" },
  { colour: "#2563ad", ink: "#ffffff" },
  { colour: "#14235c", ink: "#ffffff" },
];
const NO_LIFT = { colour: "#e8912d", ink: "#1c2430", upTo: 1, label: "1× or less" };

// Lift runs to 3 in one shop and 300 in another, so the bands come from the rules' quartiles.
function liftBands(all) {
  const lifts = Float64Array.from(all.filter((lift) => lift > 1)).sort();
  if (!lifts.length) return [NO_LIFT];
  const quartiles = [1, 2, 3].map((n) => Number(lifts[(lifts.length * n) >> 2].toPrecision(2)));
  const edges = [1, ...new Set(quartiles.filter((edge) => edge > 1 && edge < lifts.at(-1)))];
  const bands = edges.map((from, n) => ({
    ...BLUES[n],
    upTo: edges[n + 1] ?? Infinity,
    label: n + 1 < edges.length ? `${from} to ${edges[n + 1]}×` : `over ${from}×`,
  }));
  return lifts.length < all.length || shownRatio(lifts[0]) === 1 ? [NO_LIFT, ...bands] : bands;
}

export function bandOf(rule, bands) {
  const lift = shownRatio(rule.lift);
  return bands.find((band) => lift <= band.upTo);
}
