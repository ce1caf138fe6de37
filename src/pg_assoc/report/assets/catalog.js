// The products of the page of answers, and the way to find one.

import { indexOf } from "./search.js";

export function unpackedCatalog({ baskets, names, counts, categories, products, families }) {
  const codeOf = new Map(products.map((_, code) => [names[code], code]));
  const index = indexOf([...codeOf.keys()]);
  const withOthers = (rows) =>
    rows.map(([code, ...figures]) => [{ name: names[code], count: counts[code] }, ...figures]);
  return {
    baskets,
    has: (name) => codeOf.has(name),
    countOf: (name) => counts[codeOf.get(name)],
    // An exact name or code comes first, and then the products that sell most.
    find(text) {
      const coded = names.filter((_, code) => products[code]?.[0] === text.trim());
      return [...new Set([...index.named(text), ...coded, ...index.like(text)])];
    },
    product(name) {
      const code = codeOf.get(name);
      const [label, parents, ...lists] = products[code];
      const [partners, substitutes, followers, seasonal] = lists.map(withOthers);
      const family = families.findIndex((members) => members.includes(code));
      const relatives = (families[family] ?? []).filter((other) => other !== code);
      return {
        ...{ name, label, count: counts[code], partners, substitutes, followers, seasonal },
        categories: parents.map((parent) => categories[parent]),
        relatives: relatives.map((other) => names[other]),
      };
    },
  };
}
