"""The oracle for all that allows for chance. The tests themselves are SciPy's."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from scipy.stats import binomtest, fisher_exact, norm

# A p-value that equals its level passes, and SciPy's may be off in its last digits.
ROUNDING = 1 + 1e-11


def level(significance, items, size):
    return significance / (2 ** (size - 1) * math.comb(items, size) * (2**size - 2)) * ROUNDING


@cache
def fisher(both, one, other, total):
    table = [[both, one - both], [other - both, total - one - other + both]]
    return fisher_exact(table, alternative="greater").pvalue


def is_significant(x, y, count, total, items, significance):
    """`count` has the counts of the itemsets, and `items` is the number of distinct items."""
    tests = [(count[x], count[y], total)]
    for side, opposite in ((x, y), (y, x)):
        rests = [side - {item} for item in side] if len(side) > 1 else []
        tests += [(count[side], count[rest | opposite], count[rest]) for rest in rests]
    needed = level(significance, items, len(x | y))
    return all(fisher(count[x | y], *margins) <= needed for margins in tests)


@cache
def sign_test(wins, losses):
    return binomtest(wins, wins + losses, alternative="greater").pvalue if wins else 1


def woolf(one, other):
    """The p-value for two 2x2 tables."""
    one, other = one + 0.5, other + 0.5
    logs = [math.log(a * d / (b * c)) for (a, b), (c, d) in (one, other)]
    return 2 * norm.sf(abs(logs[0] - logs[1]) / math.sqrt((1 / one).sum() + (1 / other).sum()))


def pairs(baskets, customers=None):
    """{(a, b) in byte order: (count, customers, expected, surprise)}"""
    sizes, held, buyers = Counter(), Counter(), {}
    for number, basket in enumerate(baskets):
        if len(basket) > 1:
            size_class = (len(basket) ** 2).bit_length() - 1
            sizes[size_class] += 1
            held.update((item, size_class) for item in basket)
            whose = customers[number] if customers else None
            for pair in combinations(sorted(basket, key=str.encode), 2):
                buyers.setdefault(pair, []).append(("nobody", number) if whose is None else whose)
    found = {}
    for (a, b), own in buyers.items():
        count, distinct, expected = len(own), len(set(own)), 0
        # Added in this order, the floats are the product's to the last digit, and so are the ties.
        for each in sorted(sizes):
            expected += held[a, each] * held[b, each] / sizes[each]
        exact = sum(Fraction(held[a, each] * held[b, each], n) for each, n in sizes.items())
        excess = count * math.log(count / expected) - (count - expected) if count > exact else 0
        found[a, b] = count, distinct, expected, excess * (distinct / count)
    return found


def families(baskets, customers=None, k=20, significance=0.05, exclude_items=()):
    items = {item for basket in baskets for item in basket}
    links = {
        pair: figures
        for pair, figures in pairs(baskets, customers).items()
        if figures[3] >= math.log(math.comb(len(items), 2) / significance)
    }
    free, found = items - set(exclude_items), []

    def strength(item, members):
        surprise = count = 0
        for member in members:
            figures = links.get((item, member)) or links.get((member, item)) or (0, 0, 0, 0)
            surprise, count = surprise + figures[3], count + figures[0]
        return surprise, count

    for pair in sorted(links, key=lambda p: (-links[p][3], -links[p][0], *map(str.encode, p))):
        if free >= set(pair):
            members, (count, distinct, expected, surprise) = list(pair), links[pair]
            while free := free - set(members):
                best = max(sorted(free, key=str.encode), key=lambda item: strength(item, members))
                if strength(best, members)[0] / len(members) < surprise / 5:
                    break
                members.append(best)
            distinct = distinct if customers else None
            found.append((members, count, distinct, expected, count / expected, surprise))
    return [(rank, *family) for rank, family in enumerate(found[:k], 1)]
