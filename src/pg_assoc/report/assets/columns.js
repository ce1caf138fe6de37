// What is said of each rule, and the orders that follow from that.

import { alphabetical, percent, ratio, sideName, whole } from "./format.js";

export const SIDES = [
  { key: "pre", title: "If a basket has", orders: ["“if”, A to Z", "“if”, Z to A"] },
  { key: "post", title: "then it also has", orders: ["“then”, A to Z", "“then”, Z to A"] },
];

export const MEASURES = [
  {
    key: "confidence",
    title: "How often",
    orders: ["most often", "least often"],
    text: percent,
    help: "Of the baskets with the “if” items, the share that have the “then” items too (confidence).",
  },
  {
    key: "lift",
    title: "Times usual",
    orders: ["most times usual", "fewest times usual"],
    text: ratio,
    help: "How many times more often that is than among all baskets (lift). 1 is no link at all.",
  },
  {
    key: "count",
    title: "Baskets",
    orders: ["most baskets", "fewest baskets"],
    text: whole,
    help: "The baskets with all of the rule’s items (count).",
  },
  {
    key: "support",
    title: "Share of all",
    orders: ["largest share of all", "smallest share of all"],
    text: percent,
    help: "Those baskets as a share of all baskets (support).",
  },
  {
    key: "leverage",
    title: "Extra baskets",
    orders: ["most extra baskets", "fewest extra baskets"],
    text: whole,
    help: "How many more baskets that is than if the two sides were unrelated.",
  },
  {
    key: "conviction",
    title: "Fewer misses",
    orders: ["fewest misses", "most misses"],
    text: ratio,
    help: "How many times less often the rule is wrong than chance would be (conviction). ∞ is never.",
  },
];

export const RULE_ID = {
  key: "ruleid",
  title: "Rule",
  orders: ["rule number", "rule number, last first"],
  text: String,
  help: "The rule’s number where it is stored (ruleid).",
};

export const COLUMNS = [...SIDES, ...MEASURES, RULE_ID];

// An order is a column's key, with a minus if it is reversed.
export const reversed = (key) => `-${key}`;
export const ORDERS = new Map(
  [0, 1].flatMap((way) =>
    [...MEASURES, ...SIDES, RULE_ID].map(({ key, orders }) => [
      way ? reversed(key) : key,
      orders[way],
    ]),
  ),
);
export const isBestFirst = (order) => MEASURES.some(({ key }) => key === order);

export function comparing(order) {
  const key = order.replace("-", "");
  const sign = isBestFirst(key) === (key === order) ? -1 : 1;
  const rising = SIDES.some((side) => side.key === key)
    ? (a, b) => alphabetical(sideName(a[key]), sideName(b[key]))
    : (a, b) => (a[key] > b[key]) - (a[key] < b[key]);
  // Ties fall as they do in top_k, and as they did when the rules were chosen.
  return (a, b) =>
    sign * rising(a, b) ||
    b.count - a.count ||
    compareLists(a.codes[0], b.codes[0]) ||
    compareLists(a.codes[1], b.codes[1]) ||
    a.ruleid - b.ruleid;
}

function compareLists(a, b) {
  const place = a.findIndex((code, at) => code !== b[at]);
  return place < 0 || place === b.length ? a.length - b.length : a[place] - b[place];
}
