"""The rows of a jsonb column as text. None of them is an empty list."""

import json

import numpy as np

from pg_assoc.api.results import EventLists, TextLists, Texts
from pg_assoc.core.runtime.arrays import Ints, Lists, Strings
from pg_assoc.core.runtime.budget import Budget


def of_members(column: TextLists, budget: Budget) -> Texts:
    commas = np.ones(len(column.lists.items), np.int32)
    return _joined(column.strings, column.lists, ["{", ",", "}"], commas, budget)


def of_events(column: EventLists, budget: Budget) -> Texts:
    used, places = np.unique(column.lists.items, return_inverse=True)
    labels = column.strings.take(used, budget).each_text(budget)
    quoted = Strings.of(json.dumps(label, ensure_ascii=False) for label in labels)
    lists = Lists(column.lists.starts, places.astype(np.int32))
    return _joined(quoted, lists, ["[[", ",", "],[", "]]"], column.opens + np.int32(1), budget)


def _joined(values: Strings, lists: Lists, marks: list[str], before: Ints, budget: Budget) -> Texts:
    """A row starts and ends with the outer two marks. `before` has the others, by entry."""
    after, signs = np.full(len(before), len(marks), np.int32), Strings.of([*marks, ""])
    before[lists.starts[:-1]], after[lists.starts[1:] - 1] = 0, len(marks) - 1
    text = Strings.joined([(signs, before), (values, lists.items), (signs, after)], budget)
    return Texts(
        Strings(text.data, text.bounds[lists.starts]), np.arange(len(lists), dtype=np.int32)
    )
