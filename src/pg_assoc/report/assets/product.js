// One product: the search that finds it, and what goes with it, replaces it and follows it.

import { byId, html, replace, strong } from "./dom.js";
import { counted, itemName, percent, whole } from "./format.js";

const MATCHES = 12;
const RELATIVES = 5;

function productLink(name, catalog) {
  const href = `#${new URLSearchParams({ part: "product", product: name })}`;
  return catalog.has(name)
    ? html("a", { class: "name", href }, itemName(name))
    : html("span", { class: "name" }, itemName(name));
}

// What was seen, above what it is compared with. Both are shares of the bars' full length.
function evidence(seen, compared) {
  const line = ([share, ...words], kind) => [
    html(
      "span",
      { class: "track" },
      html("span", { class: kind, style: `width: ${100 * share}%` }),
    ),
    html("span", {}, words),
  ];
  return html("p", { class: "evidence" }, line(seen, "seen"), compared && line(compared, "chance"));
}

function partner(product, [other, both], catalog) {
  const [share, usual] = [both / product.count, other.count / catalog.baskets];
  const longest = Math.max(...product.partners.map(([, count]) => count)) / product.count;
  return evidence(
    [share / longest, "in ", strong(percent(share)), ` of its baskets (${whole(both)})`],
    [Math.min(usual / longest, 1), `in ${percent(usual)} of all baskets`],
  );
}

const substitute = (_, [, both, expected]) =>
  evidence(
    [both / expected, strong(counted(both, "basket")), " had both"],
    [1, `chance would give ${whole(expected)}`],
  );

const follower = (_, [, customers, confidence, reverse]) =>
  evidence(
    [1, strong(counted(customers, "customer")), ` after it (${percent(confidence)} of its buyers)`],
    reverse !== null && [reverse / customers, `${whole(reverse)} before it`],
  );

function facts({ name, label, count, relatives }, catalog) {
  const links = relatives.slice(0, RELATIVES).map((other) => productLink(other, catalog));
  const more = relatives.length > RELATIVES && ` and ${whole(relatives.length - RELATIVES)} more`;
  const family = [
    " Its family also has ",
    ...links.flatMap((link, n) => (n ? ["; ", link] : link)),
    more,
    ".",
  ];
  return [
    label !== null && !name.endsWith(`(${label})`) && `Its code is ${label}. `,
    "It is in ",
    strong(counted(count, "basket")),
    `, which is ${percent(count / catalog.baskets)} of all.`,
    ...(relatives.length ? family : []),
  ];
}

// A product with no category was compared with no other, which is not the same as finding none.
function drawCategories(categories) {
  const named = categories.map((name) => `“${name}”`).join(" and ");
  byId("compared-with").textContent = named
    ? `It is compared with the products in ${named}.`
    : "The taxonomy gives it no category, so it is compared with no product.";
  byId("no-substitute").hidden = !named;
}

function drawAnswers(product, catalog) {
  const list = (id, rows, describe) =>
    replace(
      id,
      rows.map((row) =>
        html(
          "li",
          {},
          html("p", {}, productLink(row[0].name, catalog)),
          describe(product, row, catalog),
        ),
      ),
    );
  const partners = (isLinked) => product.partners.filter((row) => Boolean(row[2]) === isLinked);
  byId("product-name").textContent = itemName(product.name);
  replace("product-facts", facts(product, catalog));
  list("linked", partners(true), partner);
  list("unlinked", partners(false), partner);
  list("substitutes", product.substitutes, substitute);
  if (byId("compared-with")) drawCategories(product.categories);
  if (!byId("followers")) return;
  list("followers", product.followers, follower);
  list("seasonal", product.seasonal, follower);
}

function tally(matches, find) {
  if (!find) return matches.length ? "The products that sell most:" : "There are no products.";
  if (!matches.length) return `No product on this page has a name like “${find}”.`;
  const rest = matches.length > MATCHES ? `. These ${MATCHES} sell most` : "";
  return `Found ${counted(matches.length, "product")}${rest}:`;
}

// Until a product is chosen, the page shows the first that the search finds.
export function drawProduct({ state, report: { catalog }, change, isNarrow }) {
  const matches = catalog.find(state.find);
  const shown = state.product ?? matches[0];
  const button = (name) => {
    const click = () => {
      change({ product: name });
      // On a phone the list folds away, and would take the focus with it.
      if (isNarrow) byId("product-name").focus();
    };
    const attributes = { type: "button", "data-id": name, "aria-pressed": String(name === shown) };
    const count = html("small", {}, counted(catalog.countOf(name), "basket"));
    const words = [html("span", { class: "name" }, itemName(name)), " ", count];
    return html("li", {}, html("button", { ...attributes, click }, words));
  };
  if (byId("find").value !== state.find) byId("find").value = state.find;
  byId("find-tally").textContent = tally(matches, state.find.trim());
  replace("matches", matches.slice(0, MATCHES).map(button));
  byId("finder").classList.toggle("has-chosen", state.product !== null);
  byId("product").hidden = shown === undefined;
  if (shown !== undefined) drawAnswers(catalog.product(shown), catalog);
}

export function setUpProduct(change) {
  byId("find").addEventListener("input", ({ target }) =>
    change({ find: target.value, product: null }, "find"),
  );
  byId("find").addEventListener("keydown", ({ key }) => {
    const first = byId("matches").querySelector("button");
    if (key === "Enter") first?.click();
    if (key === "ArrowDown") first?.focus();
  });
}
