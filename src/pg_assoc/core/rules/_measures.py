"""This kernel computes measures, such as confidence and lift, for many rules at once.

The formulas are in _measures.pxd, so that every kernel can use them.
"""

import cython as cy

NAMES = ("support", "confidence", "lift", "conviction", "leverage")


def fill(
    name: str,
    both: cy.const[cy.int][:],
    pre: cy.const[cy.int][:],
    post: cy.const[cy.int][:],
    total: cy.const[cy.int][:],
    out: cy.double[::1],
) -> None:
    """Write the measure `name` of each rule to `out`. Every array has an entry for each rule."""
    which: cy.int = NAMES.index(name)
    with cy.nogil:
        for rule in range(out.shape[0]):
            a, x, y, n = both[rule], pre[rule], post[rule], total[rule]
            if which == 0:
                out[rule] = support_of(a, n)
            elif which == 1:
                out[rule] = confidence_of(a, x)
            elif which == 2:
                out[rule] = lift_of(a, x, y, n)
            elif which == 3:
                out[rule] = conviction_of(a, x, y, n)
            else:
                out[rule] = excess_of(a, x, y, n) / (cy.cast(cy.double, n) * n)


def excess(both: cy.longlong, pre: cy.longlong, post: cy.longlong, total: cy.longlong) -> int:
    """Return a rule's leverage times the square of `total`. That product is a whole number."""
    return excess_of(both, pre, post, total)


def fill_stored(
    nodes: cy.const[cy.int][:, ::1],
    counts: cy.const[cy.int][::1],
    both: cy.int[::1],
    out: cy.double[:, :],
    first: cy.longlong,
    end: cy.longlong,
) -> None:
    """Write the count and the stored measures of the mined rules in range(first, end).

    The counts go to `both`. `out` has a row each for support, confidence, lift and conviction.
    `counts` has an entry for each node of the itemset tree, and its entry 0 is the number of
    baskets.
    """
    with cy.nogil:
        n = counts[0]
        for rule in range(first, end):
            a, x, y = counts[nodes[rule, 0]], counts[nodes[rule, 1]], counts[nodes[rule, 2]]
            both[rule], out[0, rule], out[1, rule] = a, support_of(a, n), confidence_of(a, x)
            out[2, rule], out[3, rule] = lift_of(a, x, y, n), conviction_of(a, x, y, n)
