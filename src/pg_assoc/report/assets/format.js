// Numbers and names as a reader sees them.

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const oneDecimal = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const twoDecimals = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const twoDigits = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });

export const whole = formatter({ maximumFractionDigits: 0, signDisplay: "negative" });
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

export function ratio(value) {
  if (value === null) return "–";
  if (value === Infinity) return "∞";
  if (value >= 100) return whole(value);
  return value < 10 ? twoDecimals(value) : oneDecimal(value);
}

// Only a rule with no exception may read as 100%.
const isNearlyAll = (share) => share >= 0.995 && share < 1;

export const percent = (share) => (isNearlyAll(share) ? ">99%" : `${twoDigits(share * 100)}%`);

// Filters and colours go by these, so that they agree with what is on the page.
export const shownRatio = (value) => Number(ratio(value).replaceAll(",", ""));
export const shownPercent = (share) =>
  isNearlyAll(share) ? share * 100 : Number(twoDigits(share * 100));

export const itemName = (item) => (item.trim() ? item : "(blank)");
// An empty left side fits every basket.
export const ANYTHING = "(anything)";
export const sideName = (items) => items.map(itemName).join(" + ") || ANYTHING;
export const groupName = (values) =>
  values.map((value) => (value === null ? "(no value)" : itemName(value))).join(", ");

export function someOf(names, most = 5) {
  const rest = names.length > most ? ` and ${whole(names.length - most)} more` : "";
  return names.slice(0, most).join("; ") + rest;
}
