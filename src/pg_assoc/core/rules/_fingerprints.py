"""This kernel computes the hashes behind the fingerprints of baskets and rules.

The hashes are stored in summary tables, so they must never change or vary by machine. A
collection's hash is the sum of its members' hashes, which makes their order irrelevant.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.rules._measures import confidence_of, lift_of, support_of
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter

_GOLDEN = cy.declare(cy.ulonglong, 0x9E3779B97F4A7C15)
_FIRST_FACTOR = cy.declare(cy.ulonglong, 0xBF58476D1CE4E5B9)
_SECOND_FACTOR = cy.declare(cy.ulonglong, 0x94D049BB133111EB)


def of_strings(strings: Any, meter: Meter) -> Any:
    """Return a 64-bit hash of each string."""
    data: cy.const[cy.uchar][::1] = strings.data
    bounds: cy.const[cy.longlong][::1] = strings.bounds
    gap: cy.int = strings.gap
    result = Buffer(meter, 8 * (bounds.shape[0] - 1)).array(np.uint64)
    hashes: cy.ulonglong[::1] = result
    for number in range(hashes.shape[0]):
        if number & 1023 == 1023:
            meter.tick()
        state: cy.ulonglong = 0
        for place in range(bounds[number], bounds[number + 1] - gap):
            state = _chained(state, data[place])
        hashes[number] = _chained(state, 0)
    return result


def of_sets(lists: Any, members: cy.const[cy.ulonglong][::1], meter: Meter) -> Any:
    """Return a hash of each list: the sum of the hashes that `members` gives for its items."""
    starts: cy.const[cy.int][::1] = lists.starts
    items: cy.const[cy.int][::1] = lists.items
    result = Buffer(meter, 8 * (starts.shape[0] - 1)).array(np.uint64)
    hashes: cy.ulonglong[::1] = result
    for number in range(hashes.shape[0]):
        if number & 1023 == 1023:
            meter.tick()
        total: cy.ulonglong = 0
        for place in range(starts[number], starts[number + 1]):
            total += members[items[place]]
        hashes[number] = total
    return result


def of_all(sets: cy.const[cy.ulonglong][::1], salt: cy.ulonglong, meter: Meter) -> int:
    """Mix each hash in `sets` with `salt`, and return the sum as one hash for them all."""
    total: cy.ulonglong = 0
    for number in range(sets.shape[0]):
        if number & 65535 == 65535:
            meter.tick()
        total += _chained(sets[number], salt)
    return total


def of_mined_rules(
    rules: Any, by_rank: cy.const[cy.ulonglong][::1], first_id: cy.longlong, meter: Meter
) -> int:
    """Return the hash of mined rules, equal to what `of_stored_rules` gives for them in a table.

    `by_rank` has the hash of each item. The rules' ids count from `first_id`.
    """
    parent: cy.const[cy.int][::1] = rules.itemsets.parent
    item: cy.const[cy.int][::1] = rules.itemsets.item
    count: cy.const[cy.int][::1] = rules.itemsets.count
    nodes: cy.const[cy.int][:, ::1] = rules.nodes
    sides: cy.ulonglong[::1] = Buffer(meter, 8 * parent.shape[0]).array(np.uint64)
    sides[0] = 0
    for node in range(1, parent.shape[0]):
        if node & 65535 == 0:
            meter.tick()
        sides[node] = sides[parent[node]] + by_rank[item[node]]
    total: cy.ulonglong = 0
    baskets: cy.double = count[0]
    for number in range(nodes.shape[0]):
        if number & 16383 == 16383:
            meter.tick()
        pre, post = nodes[number, 1], nodes[number, 2]
        both: cy.double = count[nodes[number, 0]]
        support, confidence = support_of(both, baskets), confidence_of(both, count[pre])
        lift = lift_of(both, count[pre], count[post], baskets)
        state = _named(first_id + number, sides[pre], sides[post])
        total += _measured(state, both, support, confidence, lift)
    return total


def of_stored_rules(
    ids: cy.const[cy.int][::1],
    pre: cy.const[cy.ulonglong][::1],
    post: cy.const[cy.ulonglong][::1],
    count: cy.const[cy.double][::1],
    support: cy.const[cy.double][::1],
    confidence: cy.const[cy.double][::1],
    lift: cy.const[cy.double][::1],
) -> int:
    """Return the sum of the hashes of one batch of rows from a rules table."""
    total: cy.ulonglong = 0
    for row in range(ids.shape[0]):
        state = _named(ids[row], pre[row], post[row])
        total += _measured(state, count[row], support[row], confidence[row], lift[row])
    return total


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _named(ruleid: cy.ulonglong, pre: cy.ulonglong, post: cy.ulonglong) -> cy.ulonglong:
    """Return the hash of a rule's id and of the hashes of its two sides."""
    return _chained(_chained(_chained(0, ruleid), pre), post)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _measured(
    state: cy.ulonglong,
    count: cy.double,
    support: cy.double,
    confidence: cy.double,
    lift: cy.double,
) -> cy.ulonglong:
    """Mix a rule's count and measures into the hash `state`, and return the new hash."""
    state = _chained(_chained(state, _bits(count)), _bits(support))
    return _chained(_chained(state, _bits(confidence)), _bits(lift))


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _bits(number: cy.double) -> cy.ulonglong:
    bits: cy.ulonglong = 0
    memcpy(cy.address(bits), cy.address(number), 8)
    return bits


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _chained(state: cy.ulonglong, value: cy.ulonglong) -> cy.ulonglong:
    """Mix `value` into the hash `state` by one step of SplitMix64, and return the new hash."""
    state += (value + 1) * _GOLDEN
    state = (state ^ (state >> 30)) * _FIRST_FACTOR
    state = (state ^ (state >> 27)) * _SECOND_FACTOR
    return state ^ (state >> 31)
