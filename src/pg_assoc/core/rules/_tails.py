"""This kernel computes the tail probabilities of Fisher's exact test and of the sign test.

Of n baskets, x hold a rule's left side and y hold its right side. The cells of its 2x2 table count
the baskets with both sides (a), only the left side (b), only the right side (c) and neither (d).

A tail probability is computed as its first term times a sum of ratios. The first term comes from
the saddle-point form (C. Loader, 2000), in which the large parts of the factorials cancel
algebraically. With differences of lgamma they would cancel in floating point, which loses a digit
for each digit of n.
"""

import cython as cy
from cython.cimports.libc.math import M_PI, fabs, lgamma, log

NEGLIGIBLE = cy.declare(cy.double, 1e-17)


def passes_fisher_test(
    a: cy.longlong, x: cy.longlong, y: cy.longlong, n: cy.longlong, log_level: cy.double
) -> cy.bint:
    """Return whether a rule passes Fisher's exact test, at a significance level below 1/2.

    It passes if the chance that `a` or more baskets hold both its sides is at most that level. The
    tail is summed only if the bounds on it leave the answer open.
    """
    b, c, d = x - a, y - a, n - x - y + a
    if a * d <= b * c:
        return False
    first_term = log_chance(a, b, c, d)
    if first_term > log_level:
        return False
    # Each ratio of neighbouring terms is below the first, so a geometric series bounds the tail.
    ratio = cy.cast(cy.double, b * c) / ((a + 1) * (d + 1))
    return first_term - log(1 - ratio) <= log_level or log_tail(a, b, c, d) <= log_level


def passes_sign_test(wins: cy.longlong, losses: cy.longlong, log_level: cy.double) -> cy.bint:
    """Return whether `wins` against `losses` passes the sign test, at a level below 1/2.

    It passes if a fair coin's chance of at least so many wins is at most that significance level.
    """
    if wins <= losses:
        return False
    term: cy.double = 1
    total: cy.double = 1
    step: cy.longlong = 0
    while term > total * NEGLIGIBLE:
        term *= cy.cast(cy.double, losses - step) / (wins + step + 1)
        total += term
        step += 1
    mean: cy.double = 0.5 * (wins + losses)
    deviance = _deviance(wins, mean, wins - mean) + _deviance(losses, mean, losses - mean)
    first_term = _rest(wins + losses) - _rest(wins) - _rest(losses) - deviance
    return first_term + log(total) <= log_level


def log_tail(a: cy.longlong, b: cy.longlong, c: cy.longlong, d: cy.longlong) -> cy.double:
    """Return the log probability that `a` or more baskets hold both sides of a rule by chance.

    The arguments are the cells of the rule's 2x2 table, and `a` must be above its mean. At most
    about 100,000 terms of the sum are large enough to matter.
    """
    term: cy.double = 1
    total: cy.double = 1
    step: cy.longlong = 0
    while term > total * NEGLIGIBLE:
        term *= cy.cast(cy.double, (b - step) * (c - step)) / ((a + step + 1) * (d + step + 1))
        total += term
        step += 1
    return log_chance(a, b, c, d) + log(total)


def log_chance(a: cy.longlong, b: cy.longlong, c: cy.longlong, d: cy.longlong) -> cy.double:
    """Return the log probability of exactly this 2x2 table, given its margins."""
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
    """Return seen * log(seen / expected) - excess, where `excess` is seen - expected.

    A series is used where the two terms nearly cancel.
    """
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
    """Return log(n!) - (n log(n) - n), using Stirling's series where it has full precision."""
    if n < 16:
        return lgamma(n + 1) - n * log(max(n, 1)) + n
    s = 1 / (n * n)
    series = 1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))
    return log(2 * M_PI * n) / 2 + series / n
