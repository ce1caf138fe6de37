"""This module regroups rows that were read by basket, so that each customer has one sequence.

A basket's customer is the one value that its rows have. So a row with no customer of its own still
belongs to the sequence of its basket's customer.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.catalog import Customers
from pg_assoc.core.baskets.details import NULL, Details
from pg_assoc.core.runtime.arrays import Ints, selected, steps_of, taken
from pg_assoc.core.runtime.budget import Budget


class CustomerSequences(NamedTuple):
    """The rows of an input, each owned by its basket's customer in place of its basket.

    The rows of a basket that has no customer are left out of `details`, and counted.
    """

    details: Details
    rows_left_out: int
    baskets_left_out: int

    @classmethod
    def of(
        cls, details: Details, customers: Customers, group_of: Ints, budget: Budget
    ) -> "CustomerSequences":
        """Regroup rows by their basket's customer. Raise if a basket has two customers."""
        baskets = _basket_numbers(details, group_of, budget)
        customer_of = _customer_of_each(baskets, details, customers, budget)
        owners = taken(customer_of, baskets, budget)
        is_kept = owners != NULL

        def kept(column: Ints) -> Ints:
            return selected(column, is_kept, budget)

        own = replace(
            details,
            owners=kept(owners),
            items=kept(details.items),
            groups=None if details.groups is None else kept(details.groups),
            codes={option: kept(codes) for option, codes in details.codes.items()},
            customers=None,
            basket_keys=None,
        )
        return cls(own, len(owners) - len(own.owners), int(np.count_nonzero(customer_of == NULL)))


def _basket_numbers(details: Details, group_of: Ints, budget: Budget) -> Ints:
    """Return the number of each row's basket. The same id in two groups names two baskets."""
    if details.groups is None:
        return details.owners
    numbers = budget.array(len(details.owners), np.int32)
    first = 0
    row_numbers = np.arange(len(numbers), dtype=np.int32)
    # `by_group` numbers each group's baskets from 0, and the items tell which rows it has taken.
    for _, group in replace(details, items=row_numbers, timeline=None).by_group(group_of, budget):
        numbers[group.items] = group.owners + first
        first += int(group.owners.max()) + 1
    return numbers


def _customer_of_each(
    baskets: Ints, details: Details, customers: Customers, budget: Budget
) -> Ints:
    """Return the code of each basket's customer, or NULL for a basket that has none."""
    assert details.customers is not None
    assert details.basket_keys is not None
    customer_of = np.full(int(baskets.max(initial=-1)) + 1, NULL, np.int32)
    for step in steps_of(len(baskets), budget):
        rows = np.flatnonzero(details.customers[step] != NULL) + step.start
        own, named = baskets[rows], customers.codes[details.customers[rows]]
        is_first = customer_of[own] == NULL
        customer_of[own[is_first]] = named[is_first]
        if len(clashes := np.flatnonzero(customer_of[own] != named)):
            clash = clashes[0]
            key = details.basket_keys.take(details.owners[rows[clashes[:1]]], budget)
            two = sorted([int(customer_of[own[clash]]), int(named[clash])])
            raise customers.two_in_one_basket(key, two, budget)
    return customer_of
