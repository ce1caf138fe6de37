// Which rules the rule graph draws, and in what order. Items and rules stand in three columns,
// so labels cannot overlap; what is left to do is to keep the lines few and uncrossed.

const GRAPH_RULES = 14;
const GRAPH_ROWS = 16;
const GRAPH_CROSSINGS = 20;

const distinct = (rules, side) => [...new Set(rules.flatMap((rule) => rule[side]))];
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function rulesToGraph(ranked) {
  const chosen = [];
  const itemsets = new Set();
  for (const rule of ranked) {
    // The same items, split another way, would fill the graph with one finding.
    const itemset = JSON.stringify([...rule.items].sort());
    if (itemsets.has(itemset)) continue;
    const next = [...chosen, rule];
    const crowded =
      next.length > GRAPH_RULES ||
      Math.max(distinct(next, "pre").length, distinct(next, "post").length) > GRAPH_ROWS;
    if (crowded && chosen.length) break;
    chosen.push(rule);
    itemsets.add(itemset);
  }
  return chosen;
}

// Rules that share an item, directly or through others, come out next to each other.
function inFamilies(rules) {
  const ordered = new Set();
  const visit = (rule) => {
    if (ordered.has(rule)) return;
    ordered.add(rule);
    rules.filter((other) => other.items.some((item) => rule.items.includes(item))).forEach(visit);
  };
  rules.forEach(visit);
  return [...ordered];
}

// Gives each key a row of its own, as near as it can be to the row that it wants.
function spread(keys, wanted, rows) {
  const runs = [];
  for (const key of [...keys].sort((a, b) => wanted(a) - wanted(b))) {
    let run = { keys: [key] };
    for (;;) {
      const centred = mean(run.keys.map(wanted)) - (run.keys.length - 1) / 2;
      run.top = Math.max(0, Math.min(centred, rows - run.keys.length));
      const above = runs.at(-1);
      if (!above || above.top + above.keys.length <= run.top) break;
      run = { keys: [...runs.pop().keys, ...run.keys] };
    }
    runs.push(run);
  }
  return new Map(runs.flatMap((run) => run.keys.map((key, n) => [key, run.top + n])));
}

// The barycentre method: items move towards their rules, then rules towards their items.
function layOut(rules) {
  const rows = Math.max(rules.length, distinct(rules, "pre").length, distinct(rules, "post").length);
  const evenly = (order) =>
    new Map(order.map((rule, n) => [rule, ((n + 0.5) * rows) / order.length - 0.5]));
  const around = (middle) => {
    const column = (side) => {
      const rowsOf = (item) => rules.filter((r) => r[side].includes(item)).map((r) => middle.get(r));
      return spread(distinct(rules, side), (item) => mean(rowsOf(item)), rows);
    };
    return { rows, middle, pre: column("pre"), post: column("post") };
  };
  let layout = around(evenly(inFamilies(rules)));
  for (let sweep = 0; sweep < 8; sweep++) {
    const pull = (rule) =>
      mean(rule.pre.map((item) => layout.pre.get(item))) +
      2 * mean(rule.post.map((item) => layout.post.get(item)));
    layout = around(evenly([...layout.middle.keys()].sort((a, b) => pull(a) - pull(b))));
  }
  return layout;
}

function crossings(layout) {
  let found = 0;
  for (const side of ["pre", "post"]) {
    const lines = [...layout.middle].flatMap(([rule, row]) =>
      rule[side].map((item) => [layout[side].get(item), row]));
    for (const [from, to] of lines) found += lines.filter(([a, b]) => a > from && b < to).length;
  }
  return found;
}

// As many of the best rules as the eye can follow. One rule alone has no crossing.
function readableGraph(ranked) {
  const rules = rulesToGraph(ranked);
  while (crossings(layOut(rules)) > GRAPH_CROSSINGS) rules.pop();
  return { rules, layout: layOut(rules) };
}
