"""Works out a measure for many rules. The formulas are in _measures.pxd, for all kernels."""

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
    """Every array has an entry for each rule."""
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
    return excess_of(both, pre, post, total)
