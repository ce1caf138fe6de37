// All that a reader has chosen, and its form in the address. It names items and groups, and not
// their numbers, so that a link still serves when the report is written again.

import { ORDERS } from "./columns.js";
import { keyOfSides, matches } from "./rules.js";

export const NO_FILTERS = {
  pre: null,
  post: null,
  search: "",
  minCount: null,
  minPercent: null,
  minLift: null,
  maxItems: null,
  categories: "shown",
};
export const NO_MARK = { mark: null, markedIn: null };

// Only the page of answers has parts. It opens on the first.
export const PARTS = ["families", "product", "bundles", "rules", "read"];
const FIRST_PART = { part: PARTS[0], find: "", product: null };

export function opening(report) {
  const largest = report.groups.reduce((a, b) => (b.baskets > a.baskets ? b : a), report.groups[0]);
  return {
    ...(report.catalog && FIRST_PART),
    ...{ group: largest?.key, ...NO_FILTERS, order: report.order, page: 1, ...NO_MARK },
  };
}

const oneOf = (names) => (text) => (names.includes(text) ? text : undefined);
const number = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : undefined);

function mark(text) {
  try {
    const [pre, post] = JSON.parse(text);
    return keyOfSides(pre.map(String), post.map(String));
  } catch {
    return undefined;
  }
}

// Each gives undefined for what cannot be, as in a link that was cut short.
const readers = (report) => ({
  ...(report.catalog && {
    part: oneOf(PARTS),
    find: String,
    product: (name) => (report.catalog.has(name) ? name : undefined),
  }),
  group: oneOf(report.groups.map((group) => group.key)),
  pre: String,
  post: String,
  search: String,
  minCount: number,
  minPercent: number,
  minLift: number,
  maxItems: number,
  categories: oneOf(report.categories.size ? ["hidden", "only"] : []),
  order: oneOf([...ORDERS.keys()]),
  page: (text) => (/^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined),
  mark,
  markedIn: oneOf(["best", "graph", "table", "plane", "scatter"]),
});

const given = (hash) => new URLSearchParams(hash.replace(/^#/, ""));

export function fromAddress(hash, report) {
  const texts = given(hash);
  const state = opening(report);
  for (const [name, read] of Object.entries(readers(report))) {
    if (texts.has(name)) state[name] = read(texts.get(name)) ?? state[name];
  }
  return settled(state, report);
}

export function toAddress(state, report) {
  const usual = opening(report);
  const chosen = Object.entries(state).filter(([name, value]) => value !== usual[name]);
  // The largest group may be another when the report is written again.
  if (chosen.length && report.groups.length > 1) chosen.unshift(["group", state.group]);
  return `#${new URLSearchParams([...new Map(chosen)])}`;
}

// A sentence for a link whose product or group is not on the page, or else the empty text.
export function whatIsLost(hash, report) {
  const [product, key] = ["product", "group"].map((name) => given(hash).get(name));
  if (report.catalog) {
    const isLost = product !== null && !report.catalog.has(product);
    return isLost ? `This link is for a product that is not on this page, “${product}”.` : "";
  }
  if (key === null || report.groups.some((group) => group.key === key)) return "";
  const { name } = groupOf(opening(report), report);
  const asked = `“${key.replace(/^\["?|"?\]$/g, "")}”`;
  return `This link is for a group that is not on this page, ${asked}. It shows “${name}”.`;
}

// A mark goes when a filter drops its rule. It stays when the reader goes to another group.
export function changed(state, changes, report) {
  const movesRules = Object.keys(changes).some((name) => !(name in NO_MARK || name in FIRST_PART));
  const next = { ...state, ...(movesRules && { page: 1 }), ...changes };
  const isDropped =
    next.group === state.group && markedRule(state, report) && !markedRule(next, report);
  return settled(isDropped ? { ...next, ...NO_MARK } : next, report);
}

export const groupOf = (state, report) => report.groups.find((group) => group.key === state.group);

// The marked rule, if this group has it and the filters let it through.
export function markedRule(state, report) {
  const rule = groupOf(state, report)?.byKey.get(state.mark);
  return rule && matches(state, report)(rule) ? rule : undefined;
}

function settled(state, report) {
  const isKnown = report.groups.some((group) => group.byKey.has(state.mark));
  return isKnown ? { ...state, markedIn: state.markedIn ?? "best" } : { ...state, ...NO_MARK };
}
