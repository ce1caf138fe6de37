// The table: every matching rule, a page at a time.

const PAGE_ROWS = 20;

function convictionText(conviction) {
  if (conviction === null) return "–";
  return conviction === Infinity ? "∞" : ratio(conviction);
}

const COLUMNS = [
  {
    key: "pre", title: "If a basket has", term: "pre",
    help: "The items that the rule starts from",
    cell: (rule, view) => itemButtons(rule.pre, view),
  },
  {
    key: "post", title: "then it also has", term: "post",
    help: "The items that come with them",
    cell: (rule, view) => itemButtons(rule.post, view),
  },
  {
    key: "confidence", title: "How often", term: "confidence",
    help: "Of the baskets with the “if” items, the share with the “then” items too",
    cell: (rule) => [percent(rule.confidence)],
  },
  {
    key: "lift", title: "Times usual", term: "lift",
    help: "How many times more often than among all baskets",
    cell: (rule) => [ratio(rule.lift), swatch(rule.band)],
  },
  {
    key: "count", title: "Baskets", term: "count",
    help: "The baskets with all of the rule’s items",
    cell: (rule) => [whole(rule.count)],
  },
  {
    key: "support", title: "Share of all", term: "support",
    help: "Those baskets as a share of all baskets",
    cell: (rule) => [percent(rule.support)],
  },
  {
    key: "leverage", title: "Extra baskets", term: "above chance",
    help: "How many more baskets than if the two sides were unrelated",
    cell: (rule) => [whole(rule.leverage)],
  },
  {
    key: "conviction", title: "Fewer misses", term: "conviction",
    help: "How many times less often the rule is wrong than chance would be; ∞ is never",
    cell: (rule) => [convictionText(rule.conviction)],
  },
  {
    key: "ruleid", title: "Rule", term: "ruleid",
    help: "The rule’s number in the database",
    cell: (rule) => [String(rule.ruleid)],
  },
];

const table = { key: null, descending: true, page: 0, rows: [] };

const isSide = (key) => key === "pre" || key === "post";

function sortTable(view) {
  const { key, descending } = table;
  const ascending = isSide(key)
    ? (a, b) => alphabetical(sideName(a[key]), sideName(b[key]))
    : (a, b) => (a[key] > b[key]) - (a[key] < b[key]);
  table.rows = [...view.rules].sort(descending ? (a, b) => ascending(b, a) : ascending);
  table.page = 0;
}

function sortBy(key, view) {
  table.descending = key === table.key ? !table.descending : !isSide(key) && key !== "ruleid";
  table.key = key;
  sortTable(view);
  drawTable(view);
}

function setUpTable(view) {
  const heading = ({ key, title, term, help }) => {
    const button = { type: "button", "data-key": key, click: () => sortBy(key, view) };
    const words = [html("span", {}, title), html("small", {}, term)];
    return html("th", { scope: "col", title: help }, html("button", button, ...words));
  };
  byId("table").tHead.append(html("tr", {}, ...COLUMNS.map(heading)));
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    byId(id).addEventListener("click", () => {
      table.page += step;
      drawTable(view);
    });
  }
}

function drawTable(view) {
  const first = table.page * PAGE_ROWS;
  const shown = table.rows.slice(first, first + PAGE_ROWS);
  const row = (rule) =>
    html(
      "tr",
      { class: rule === view.selected ? "selected" : "", click: () => view.selectRule(rule) },
      ...COLUMNS.map((column) => html("td", {}, ...column.cell(rule, view))),
    );
  byId("table").tBodies[0].replaceChildren(...shown.map(row));
  const direction = table.descending ? "descending" : "ascending";
  byId("table").querySelectorAll("th").forEach((heading, n) => {
    heading.setAttribute("aria-sort", COLUMNS[n].key === table.key ? direction : "none");
  });
  const last = first + shown.length;
  byId("position").textContent =
    `${whole(first + 1)} to ${whole(last)} of ${whole(table.rows.length)}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === table.rows.length;
}

function markInTable(view) {
  table.page = Math.floor(table.rows.indexOf(view.selected) / PAGE_ROWS);
  drawTable(view);
}
