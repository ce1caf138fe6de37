"""Fisher's exact test on a table with the cells a (both), b, c and d (neither).

The tail is its first term times a sum of ratios. That term comes from the saddle-point form
(C. Loader, 2000): the large parts of the nine factorials cancel on paper, where differences of
lgamma would cancel in floating point and lose a digit for each digit of N.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.math import M_LN10, M_PI, M_SQRT1_2, erfc, exp, fabs, lgamma, log, log1p
from cython.cimports.pg_assoc.core.runtime._memory import Meter

from pg_assoc.core.errors import BadArgument

# The product of two cells must fit in 64 bits.
MOST_BASKETS = cy.declare(cy.longlong, 1 << 32)
NEGLIGIBLE = cy.declare(cy.double, 1e-17)
# Logs of chances that differ by less than this share differ only by rounding.
ROUNDING = cy.declare(cy.double, 1e-12)
ALTERNATIVES = ("greater", "less", "two-sided")


def log10_p_value(
    count: cy.longlong, pre_count: cy.longlong, post_count: cy.longlong, baskets: cy.longlong
) -> float:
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
    """To the row of each of these rules: its count, and its mean and variance by chance."""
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
    """Replaces each with the chance that a standard normal variable is above it."""
    for rule in range(scores.shape[0]):
        scores[rule] = erfc(scores[rule] * M_SQRT1_2) / 2


@cy.cfunc
@cy.nogil
@cy.exceptval(1.0)
def _log10_p_of_both_tails(
    a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong
) -> cy.double:
    """The chance of all tables that are no likelier than this one."""
    if min(x, y) == 0 or max(x, y) == n:
        return 0
    mode: cy.longlong = (x + 1) * (y + 1) // (n + 2)
    if a < mode:  # With the columns swapped, it lies in the upper tail.
        a, y, mode = x - a, n - y, x - mode
    limit = _log_chance_of(a, x, y, n)
    limit += ROUNDING * (1 - limit)
    if _log_chance_of(mode, x, y, n) <= limit:
        return 0
    # Chances rise up to the mode. `low` ends as the last count below it that is within the limit.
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
    return _log_chance(a, x - a, y - a, n - x - y + a)


@cy.cfunc
@cy.nogil
@cy.exceptval(1.0)
def _log10_p(a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong) -> cy.double:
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
        return _log_tail(a, b, c, d) / M_LN10
    # The other tail is the short one. With the columns swapped, it is an upper tail too.
    return log1p(-exp(_log_tail(b + 1, a - 1, d - 1, c + 1))) / M_LN10 + 0.0


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _log_tail(a: cy.longlong, b: cy.longlong, c: cy.longlong, d: cy.longlong) -> cy.double:
    """The chance of `a` or more, for an `a` above its mean. At most some 100,000 terms count."""
    term: cy.double = 1
    total: cy.double = 1
    step: cy.longlong = 0
    while term > total * NEGLIGIBLE:
        term *= cy.cast(cy.double, (b - step) * (c - step)) / ((a + step + 1) * (d + step + 1))
        total += term
        step += 1
    return _log_chance(a, b, c, d) + log(total)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _log_chance(a: cy.longlong, b: cy.longlong, c: cy.longlong, d: cy.longlong) -> cy.double:
    """The chance of exactly this table, given its margins."""
    n: cy.double = a + b + c + d
    excess = (a * d - b * c) / n
    deviance = (
        _deviance(a, (a + b) / n * (a + c), excess)
        + _deviance(b, (a + b) / n * (b + d), -excess)
        + _deviance(c, (c + d) / n * (a + c), -excess)
        + _deviance(d, (c + d) / n * (b + d), excess)
    )
    margins = _rest(a + b) + _rest(c + d) + _rest(a + c) + _rest(b + d)
    return margins - _rest(n) - _rest(a) - _rest(b) - _rest(c) - _rest(d) - deviance


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _deviance(seen: cy.double, expected: cy.double, excess: cy.double) -> cy.double:
    """Seen * log(seen / expected) - excess, by a series where the two parts nearly cancel."""
    if seen == 0:
        return expected
    ratio = excess / (seen + expected)
    if fabs(ratio) > 0.1:
        return seen * log(seen / expected) - excess
    series: cy.double = 0
    odd: cy.int
    for odd in range(17, 1, -2):
        series = (series + 1.0 / odd) * ratio * ratio
    return ratio * (excess + 2 * seen * series)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _rest(n: cy.double) -> cy.double:
    """log(n!) - (n log(n) - n), by Stirling's series where that is exact."""
    if n < 16:
        return lgamma(n + 1) - n * log(max(n, 1)) + n
    s = 1 / (n * n)
    series = 1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))
    return log(2 * M_PI * n) / 2 + series / n
