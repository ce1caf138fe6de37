// Reads the filters and keeps the views in step.

const data = JSON.parse(byId("data").textContent);

const groupName = ({ values }) =>
  values.map((value) => (value === null ? "(no value)" : itemName(value))).join(", ");
const groups = data.groups.sort((a, b) => alphabetical(groupName(a), groupName(b)));

// What the views draw, and how they answer a click.
const view = {
  group: null,
  groupRules: [],
  groupItems: [],
  bands: [],
  item: null,
  rules: [],
  selected: null,
  chooseItem(item) {
    byId("item").value = item === null || item === view.item ? "" : view.groupItems.indexOf(item);
    byId("side").value = "items";
    applyFilters();
  },
  selectRule(rule) {
    view.selected = rule;
    [drawRule, markInGraph, markInPlots, markInTable].forEach((draw) => draw(view));
  },
};

function openGroup(group) {
  view.group = group;
  view.groupRules = unpack(group, data.items);
  view.bands = liftBands(view.groupRules);
  for (const rule of view.groupRules) rule.band = view.bands.find((band) => rule.lift <= band.upTo);
  byId("legend").replaceChildren(
    "Colour: times the usual rate (lift)",
    ...view.bands.map((band) => html("span", {}, swatch(band), band.label)),
  );

  // The chosen item stays on the list, so that it can be compared from group to group.
  const kept = view.item === null ? [] : [view.item];
  view.groupItems = [...new Set([...kept, ...distinct(view.groupRules, "items")])].sort(alphabetical);
  byId("item").replaceChildren(new Option("all items", ""));
  view.groupItems.forEach((item, n) => {
    byId("item").add(new Option(itemName(item), n, false, item === view.item));
  });
}

function describeMatches() {
  const { total, baskets, rules } = view.group;
  const source = baskets === null ? "" : `, from ${counted(baskets, "basket")}`;
  const leftOut = data.groupColumns.length && total > rules.length
    ? `; ${whole(total - rules.length)} more of this group left out`
    : "";
  return `${whole(view.rules.length)} of ${counted(rules.length, "rule")}${source}${leftOut}`;
}

function applyFilters() {
  view.item = view.groupItems[byId("item").value] ?? null;
  view.rules = matching(view.groupRules, {
    item: view.item,
    side: byId("side").value,
    search: byId("search").value,
    minCount: Number(byId("min-count").value),
    minPercent: Number(byId("min-confidence").value),
    minLift: Number(byId("min-lift").value),
  }).sort(bestFirst(byId("rank").value));
  view.selected = view.rules[0];
  byId("side").disabled = view.item === null;
  byId("tally").textContent = describeMatches();
  byId("nothing").hidden = view.rules.length > 0;
  document.querySelector("main").hidden = view.rules.length === 0;
  sortTable(view);
  drawViews();
}

function drawViews() {
  hideTooltip();
  if (!view.rules.length) return;
  const steps = [drawTable, drawRule, drawGraph, markInGraph, drawPlane, drawScatter];
  steps.forEach((draw) => draw(view));
}

function followRank() {
  Object.assign(table, { key: byId("rank").value, descending: true });
}

// Typing and resizing fire faster than thousands of dots can be drawn.
function oncePaused(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 150);
  };
}

function listen() {
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("group")?.addEventListener("change", (event) => openGroup(groups[event.target.value]));
  byId("rank").addEventListener("change", followRank);
  const inputs = byId("filters").querySelectorAll("input");
  inputs.forEach((input) => input.addEventListener("input", oncePaused(applyFilters)));
  byId("filters").querySelectorAll("select").forEach((select) => {
    select.addEventListener("change", applyFilters);
  });
  byId("clear").addEventListener("click", () => {
    inputs.forEach((input) => (input.value = ""));
    view.chooseItem(null);
  });
  addEventListener("resize", oncePaused(drawViews));
}

const largest = groups.reduce((best, group) => (group.baskets > best.baskets ? group : best));
groups.forEach((group, n) => {
  byId("group")?.add(new Option(groupName(group), n, false, group === largest));
});
setUpTable(view);
followRank();
openGroup(largest);
applyFilters();
listen();
