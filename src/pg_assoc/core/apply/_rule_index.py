"""This kernel builds the index of rules from which the items to recommend are scored.

core/apply/scores.py describes that index.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend
from cython.cimports.pg_assoc.core.runtime.pacing import paced


def runs_of(ranked: Any, slot_of_label: cy.const[cy.int][::1], meter: Meter) -> tuple[Any, ...]:
    """Cut ordered rules into runs of neighbours that share a left side, a customer and a group.

    A run has an entry for each item that each of its rules offers. Items and customers are given as
    slots, which are numbers that equal values share. Return each rule's run, the starts and slots
    of the runs' left sides, and the starts, slots and rules of the runs' entries.
    """
    side_starts: cy.const[cy.int][::1] = ranked.sides.sides.starts
    labels: cy.const[cy.int][::1] = ranked.sides.sides.items
    pre: cy.const[cy.int][::1] = ranked.sides.pre
    post: cy.const[cy.int][::1] = ranked.sides.post
    order: cy.const[cy.int][::1] = ranked.order
    groups: cy.const[cy.int][::1] = ranked.groups
    customers: cy.const[cy.int][::1] = ranked.customers
    run_of_rule: cy.int[::1] = Buffer(meter, 4 * order.shape[0]).array(np.int32)
    last_rule: cy.int[::1] = Buffer(meter, 4 * slot_of_label.shape[0]).filled(255).array(np.int32)
    left_starts, left_slots = Buffer(meter), Buffer(meter)
    entry_starts, entry_slots, entry_rules = Buffer(meter), Buffer(meter), Buffer(meter)
    first_customer: cy.int = len(ranked.sides.labels)
    previous: cy.int = -1
    steps: cy.longlong = 0
    with cy.nogil:
        for number in range(order.shape[0]):
            rule = order[number]
            if (
                previous < 0
                or pre[rule] != pre[previous]
                or customers[rule] != customers[previous]
                or groups[rule] != groups[previous]
            ):
                _append(left_starts, left_slots.size // 4)
                _append(entry_starts, entry_slots.size // 4)
                for place in range(side_starts[pre[rule]], side_starts[pre[rule] + 1]):
                    _append(left_slots, slot_of_label[labels[place]])
                    steps += 1
                if customers[rule] >= 0:
                    _append(left_slots, slot_of_label[first_customer + customers[rule]])
            run_of_rule[rule] = left_starts.size // 4 - 1
            for place in range(side_starts[post[rule]], side_starts[post[rule] + 1]):
                slot = slot_of_label[labels[place]]
                # Two labels on one side may be spellings of the same item.
                if last_rule[slot] != rule:
                    last_rule[slot] = rule
                    _append(entry_slots, slot)
                    _append(entry_rules, rule)
                steps += 1
            steps = paced(meter, steps + 1)
            previous = rule
        _append(left_starts, left_slots.size // 4)
        _append(entry_starts, entry_slots.size // 4)
    buffers = left_starts, left_slots, entry_starts, entry_slots, entry_rules
    return np.asarray(run_of_rule), *(_numbers_in(each) for each in buffers)


def rarest_slots(left_sides: Any, slots: cy.int, meter: Meter) -> Any:
    """Return, for each left side, its item or customer that occurs in the fewest left sides.

    Items and customers are numbers below `slots`. An empty side gets the number `slots`.
    """
    starts: cy.const[cy.int][::1] = left_sides.starts
    held: cy.const[cy.int][::1] = left_sides.items
    uses: cy.int[::1] = Buffer(meter, 4 * slots).filled(0).array(np.int32)
    found = Buffer(meter, 4 * (starts.shape[0] - 1)).array(np.int32)
    rarest: cy.int[::1] = found
    steps: cy.longlong = 0
    with cy.nogil:
        for place in range(held.shape[0]):
            uses[held[place]] += 1
            steps = paced(meter, steps + 1)
        for side in range(rarest.shape[0]):
            rarest[side] = slots
            for place in range(starts[side], starts[side + 1]):
                if rarest[side] == slots or uses[held[place]] < uses[rarest[side]]:
                    rarest[side] = held[place]
            steps = paced(meter, steps + starts[side + 1] - starts[side] + 1)
    return found


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1)
def _append(numbers: Buffer, number: cy.int) -> cy.int:
    cy.cast(cy.p_int, extend(numbers, 4))[0] = number
    return 0


def _numbers_in(numbers: Buffer) -> Any:
    return numbers.array(np.int32)
