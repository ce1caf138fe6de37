// Finding items by what a reader types. Letter case and accents do not matter.

const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim().replace(/\s+/g, " ");

// The two ways to look a phrase up among these names. Each gives names, in their given order.
export function indexOf(names) {
  const searchable = names.map(folded);
  const where = (holds) => names.filter((_, n) => holds(searchable[n]));
  return {
    named(phrase) {
      const wanted = folded(phrase);
      return where((name) => name === wanted);
    },
    like(phrase) {
      const words = folded(phrase).split(" ");
      return where((name) => words.every((word) => name.includes(word)));
    },
  };
}

// The phrases of a search, each with the items that it stands for. An exact name wins, so "ham"
// does not find hamburgers. A name may itself hold one of the signs that part phrases.
export function phrasesOf(search, index) {
  const phrases = index.named(search).length ? [search] : search.split(/[+,;]/);
  return phrases
    .map((phrase) => phrase.trim())
    .filter(Boolean)
    .map((text) => {
      const named = index.named(text);
      const isExact = named.length > 0;
      return { text, isExact, items: new Set(isExact ? named : index.like(text)) };
    });
}
