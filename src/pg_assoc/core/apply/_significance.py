"""This kernel computes Fisher's exact test on the 2x2 table of a rule.

Of n baskets, x hold the rule's left side and y hold its right side. The table's cells count the
baskets with both sides (a), only the left side (b), only the right side (c) and neither (d).
"""

from typing import Any

import cython as cy
from cython.cimports.libc.math import M_LN10, M_SQRT1_2, erfc, exp, fabs, log1p
from cython.cimports.pg_assoc.core.rules._tails import log_chance, log_tail
from cython.cimports.pg_assoc.core.runtime._memory import Meter

from pg_assoc.core.errors import BadArgument

# The product of two cells must fit in 64 bits.
MOST_BASKETS = cy.declare(cy.longlong, 1 << 32)
# Two log probabilities count as equal if they differ by less than this share, which is rounding.
ROUNDING = cy.declare(cy.double, 1e-12)
ALTERNATIVES = ("greater", "less", "two-sided")


def log10_p_value(
    count: cy.longlong, pre_count: cy.longlong, post_count: cy.longlong, baskets: cy.longlong
) -> float:
    """Return log10 of the one-sided p-value of Fisher's test that a rule's count is high."""
    return _log10_p(count, pre_count, post_count, baskets)


def fill_log10_p_values(
    count: cy.const[cy.longlong][:],
    pre_count: cy.const[cy.longlong][:],
    post_count: cy.const[cy.longlong][:],
    baskets: cy.const[cy.longlong][:],
    alternative: str,
    out: cy.double[::1],
    meter: Meter,
) -> None:
    """Write log10 of each rule's p-value by Fisher's test into `out`.

    `alternative` is "greater", "less" or "two-sided".
    """
    which: cy.int = ALTERNATIVES.index(alternative)
    with cy.nogil:
        for rule in range(out.shape[0]):
            meter.tick()
            a, x, y, n = count[rule], pre_count[rule], post_count[rule], baskets[rule]
            if which == 0:
                out[rule] = _log10_p(a, x, y, n)
            elif which == 1:
                out[rule] = _log10_p(x - a, x, n - y, n)
            else:
                out[rule] = _log10_p_of_both_tails(a, x, y, n)


def add_stratum(rules: cy.const[cy.int][::1], counts: Any, sums: cy.double[:, ::1]) -> None:
    """Add the counts of some rules in one stratum to those rules' rows of `sums`.

    A row sums the rule's count, and the mean and the variance that the count would have if the
    rule's sides were independent.
    """
    both: cy.const[cy.int][:] = counts.both
    pre: cy.const[cy.int][:] = counts.pre
    post: cy.const[cy.int][:] = counts.post
    n: cy.double = counts.total[0]
    for place in range(rules.shape[0]):
        x: cy.double = pre[place]
        y: cy.double = post[place]
        if x and y:
            sums[rules[place], 0] += both[place]
            sums[rules[place], 1] += x * y / n
            sums[rules[place], 2] += x * (n - x) * y * (n - y) / (n * n * max(n - 1, 1))


def to_normal_tails(scores: cy.double[::1]) -> None:
    """Replace each score with the probability that a standard normal variable exceeds it."""
    for rule in range(scores.shape[0]):
        scores[rule] = erfc(scores[rule] * M_SQRT1_2) / 2


@cy.cfunc
@cy.nogil
@cy.exceptval(1.0)
def _log10_p_of_both_tails(
    a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong
) -> cy.double:
    """Return log10 of the total probability of all tables that are no likelier than this one."""
    if min(x, y) == 0 or max(x, y) == n:
        return 0
    mode: cy.longlong = (x + 1) * (y + 1) // (n + 2)
    if a < mode:  # Swapping the columns moves the count into the upper tail.
        a, y, mode = x - a, n - y, x - mode
    limit = _log_chance_of(a, x, y, n)
    limit += ROUNDING * (1 - limit)
    if _log_chance_of(mode, x, y, n) <= limit:
        return 0
    # Probabilities rise up to the mode, so a binary search finds where the lower tail ends.
    # `low` becomes the last count below the mode whose probability is within the limit.
    least: cy.longlong = max(x + y - n, 0)
    low: cy.longlong = least - 1
    high: cy.longlong = mode
    while high - low > 1:
        middle: cy.longlong = (low + high) // 2
        if _log_chance_of(middle, x, y, n) <= limit:
            low = middle
        else:
            high = middle
    upper = _log10_p(a, x, y, n)
    if low < least:
        return upper
    lower = _log10_p(x - low, x, n - y, n)
    return min(max(upper, lower) + log1p(exp(-fabs(upper - lower) * M_LN10)) / M_LN10, 0.0)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _log_chance_of(a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong) -> cy.double:
    """Return the log probability of the table that has the count `a` and the margins x, y and n."""
    return log_chance(a, x - a, y - a, n - x - y + a)


@cy.cfunc
@cy.nogil
@cy.exceptval(1.0)
def _log10_p(a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong) -> cy.double:
    """Return log10 of the probability of a count of `a` or more, given the margins x, y and n."""
    if not (0 <= a <= min(x, y) and max(x, y) <= n <= MOST_BASKETS and x + y - a <= n):
        with cy.gil:
            raise BadArgument(
                f"a count of {a}, with sides in {x} and {y} of {n} baskets, is no 2x2 table",
                "Count the rule and both of its sides on the same baskets.",
            )
    b, c, d = x - a, y - a, n - x - y + a
    if a == 0 or d == 0:
        return 0
    if a * d > b * c:
        return log_tail(a, b, c, d) / M_LN10
    # The lower tail is shorter, so use its complement. Swapping the columns makes it an upper tail.
    return log1p(-exp(log_tail(b + 1, a - 1, d - 1, c + 1))) / M_LN10 + 0.0
