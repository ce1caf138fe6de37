// The rules of one group, and the ways to filter, rank and colour them.

function unpack(group, names) {
  return group.rules.map(([ruleid, left, right, count, support, confidence, lift, conviction]) => {
    const [pre, post] = [left, right].map((side) => side.map((code) => names[code]));
    const items = [...pre, ...post];
    return {
      ruleid, pre, post, items, count, support, confidence, lift,
      conviction: conviction === null ? null : Number(conviction),
      leverage: count - count / lift,
      searchable: items.join("\n").toLowerCase(),
    };
  });
}

function matching(rules, { item, side, search, minCount, minPercent, minLift }) {
  const words = search.toLowerCase().split(/\s+/);
  return rules.filter(
    (rule) =>
      (item === null || rule[side].includes(item)) &&
      rule.count >= minCount &&
      rule.confidence >= minPercent / 100 &&
      rule.lift >= minLift &&
      words.every((word) => rule.searchable.includes(word)),
  );
}

// Ties fall as they did in the query that chose the rules.
const bestFirst = (measure) => (a, b) =>
  b[measure] - a[measure] ||
  b.count - a.count ||
  b.confidence - a.confidence ||
  a.items.length - b.items.length ||
  a.ruleid - b.ruleid;

// Each blue is darker than the last, so their order needs no colour vision.
const BLUES = [
  { colour: "#8ccbd6", ink: "#1c2430" },
  { colour: "#4a9fcf", ink: "#10161f" },
  { colour: "#2563ad", ink: "#ffffff" },
  { colour: "#14235c", ink: "#ffffff" },
];
const NO_LIFT = { colour: "#e8912d", ink: "#1c2430", upTo: 1, label: "1× or less" };

// Lift runs to 3 in one shop and 300 in another, so the bands come from the rules' quartiles.
function liftBands(rules) {
  const lifts = rules.map((rule) => rule.lift).filter((lift) => lift > 1).sort((a, b) => a - b);
  if (!lifts.length) return [NO_LIFT];
  const quartiles = [1, 2, 3].map((n) => Number(lifts[(lifts.length * n) >> 2].toPrecision(2)));
  const edges = [1, ...new Set(quartiles.filter((edge) => edge > 1 && edge < lifts.at(-1)))];
  const bands = edges.map((from, n) => ({
    ...BLUES[n],
    upTo: edges[n + 1] ?? Infinity,
    label: n + 1 < edges.length ? `${from} to ${edges[n + 1]}×` : `over ${from}×`,
  }));
  return lifts.length < rules.length ? [NO_LIFT, ...bands] : bands;
}

const swatch = (band) => html("span", { class: "swatch", style: `background: ${band.colour}` });
