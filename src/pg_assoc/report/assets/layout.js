// Which rules the rule graph draws, and where its items go. Items and rules stand in three columns,
// so labels cannot overlap; what is left to do is to keep the lines few.

import { itemsOn } from "./rules.js";

const CROSSINGS_PER_ROW = 2.5;
const SIDES = ["pre", "post"];

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const rowsFor = (rules) =>
  Math.max(rules.length, ...SIDES.map((side) => itemsOn(side, rules).length));

// As many of the first rules as the eye can follow. One rule alone has no crossing.
export function rulesToGraph(ordered, mostRows) {
  const chosen = [];
  const itemsets = new Set();
  for (const rule of ordered) {
    // The same items, split another way, would fill the graph with one finding.
    const itemset = JSON.stringify([...rule.items].sort());
    if (itemsets.has(itemset)) continue;
    const next = [...chosen, rule];
    if (
      chosen.length &&
      (rowsFor(next) > mostRows || crossings(layOut(next)) > CROSSINGS_PER_ROW * mostRows)
    )
      break;
    chosen.push(rule);
    itemsets.add(itemset);
  }
  return chosen;
}

// The rules keep their order, and each item goes as near as it can to the middle of its rules.
export function layOut(rules) {
  const rows = rowsFor(rules);
  const middle = new Map(
    rules.map((rule, n) => [rule, Math.floor(((n + 0.5) * rows) / rules.length)]),
  );
  const [pre, post] = SIDES.map((side) => {
    const rowsOf = (item) => rules.filter((r) => r[side].includes(item)).map((r) => middle.get(r));
    return spread(itemsOn(side, rules), (item) => mean(rowsOf(item)), rows);
  });
  return { rows, middle, pre, post };
}

// Gives each key a row of its own, as near as it can be to the row that it wants.
function spread(keys, wanted, rows) {
  const runs = [];
  for (const key of [...keys].sort((a, b) => wanted(a) - wanted(b))) {
    let run = { keys: [key] };
    for (;;) {
      const centred = Math.round(mean(run.keys.map(wanted)) - (run.keys.length - 1) / 2);
      run.top = Math.max(0, Math.min(centred, rows - run.keys.length));
      const above = runs.at(-1);
      if (!above || above.top + above.keys.length <= run.top) break;
      run = { keys: [...runs.pop().keys, ...run.keys] };
    }
    runs.push(run);
  }
  return new Map(runs.flatMap((run) => run.keys.map((key, n) => [key, run.top + n])));
}

function crossings(layout) {
  let found = 0;
  for (const side of SIDES) {
    const lines = [...layout.middle].flatMap(([rule, row]) =>
      rule[side].map((item) => [layout[side].get(item), row]),
    );
    for (const [from, to] of lines) found += lines.filter(([a, b]) => a > from && b < to).length;
  }
  return found;
}
