"""This module writes rules to a table by binary COPY, the fastest method that a client has.

In COPY's binary format, a row starts with its number of fields. Each field is then its length
followed by its bytes. Numbers have their highest byte first.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.session import Client, failing_as_a_query
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.stored.rule_columns import CATEGORIES, FITTED_COLUMNS, RULE_COLUMNS
from pg_assoc.workflows.rules import WEIGHT, RuleSet

_OPENING, _CLOSING = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_TEXT_OID = 25
_RULES_PER_CHUNK, _BYTES_PER_CHUNK = 2**13, 2**24
_TYPES = {"integer": ">i4", "double precision": ">f8"}


class RuleCopier:
    """A copier is a callable that writes the rules `given` to a table by binary COPY.

    `leading` are the group columns, which come first in the table. `categories` marks the labels
    that are ancestors in the taxonomy.
    """

    def __init__(
        self, given: RuleSet, leading: Sequence[Column], categories: Mask, session: Client
    ) -> None:
        self._given, self._leading, self._categories = given, leading, categories
        self._session = session

    def __call__(self, table: str, is_new: bool, has_categories: bool) -> int:
        """Add the rules to the table, and return how many rows were added."""
        session = self._session
        own = [*RULE_COLUMNS, *FITTED_COLUMNS] if self._given.is_fitted else [*RULE_COLUMNS]
        if has_categories:
            own.append(CATEGORIES)
        starts = self._row_starts(len(self._leading) + len(own))
        with failing_as_a_query(), session.connection.cursor() as cursor:
            with cursor.copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
                copy.write(_OPENING)
                for rows in self._chunks(starts, has_categories):
                    copy.write(rows.data.data)
                copy.write(_CLOSING)
            return int(cursor.rowcount)

    def _row_starts(self, fields: int) -> Strings:
        """Return the bytes that start each group's rows: the field count, then the group's values.

        The server encodes the values, since the group columns may have any type.
        """
        groups = self._given.group_values
        starts = [fields.to_bytes(2)] * len(groups)
        for place, column in enumerate(self._leading):
            query = f"""
                SELECT label::{column.type.name}::{column.declared}
                FROM pg_catalog.unnest($1) WITH ORDINALITY AS given (label, place) ORDER BY place"""
            with failing_as_a_query():
                labels = [group[place] for group in groups]
                result = self._session.connection.execute(query, [labels], binary=True).pgresult
            assert result
            for row, value in enumerate(result.get_value(n, 0) for n in range(len(groups))):
                length = -1 if value is None else len(value)
                starts[row] += length.to_bytes(4, signed=True) + (value or b"")
        return Strings.of_bytes(starts)

    def _chunks(self, starts: Strings, has_categories: bool) -> Iterator[Strings]:
        """Yield the rules in chunks, with each rule as one row in COPY's binary format."""
        given, budget = self._given, self._session.budget
        rules, labels = given.sides, given.labels
        lengths = Strings.of_rows(labels.lengths.astype(">i4"))
        elements = Strings.joined([(lengths, None), (labels, None)], budget)
        sides = _arrays(elements, rules.sides_as_given, budget)
        customers = given.customers and _texts_and_null(given.customers.strings, budget)
        step = min(_BYTES_PER_CHUNK // int(sides.lengths.max(initial=1)) + 1, _RULES_PER_CHUNK)
        for first in budget.each(range(0, len(given), step)):
            run = slice(first, first + step)
            pre, post = rules.pre[run], rules.post[run]
            numbers = [(given.measures[c.name][run], _TYPES[c.declared]) for c in RULE_COLUMNS[3:]]
            columns: list[tuple[Strings, Ints | None]] = [
                (starts, given.group_of_rule[run]),
                (_fields([(given.ids[run], ">i4")]), None),
                (sides, pre),
                (sides, post),
                (_fields(numbers), None),
            ]
            if given.customers and customers:
                columns.append((_fields([(given.measures[WEIGHT][run], ">f8")]), None))
                columns.append((customers, given.customers.indexes[run] + 1))
            if has_categories:
                left, right = (rules.sides.take(s).only(self._categories) for s in (pre, post))
                own = left.merged(right)
                columns.append((_arrays(elements, own, budget), None))
            yield Strings.joined(columns, budget)


def _texts_and_null(texts: Strings, budget: Budget) -> Strings:
    """Encode a NULL and then each of the `texts` as fields in COPY's binary format."""
    lengths = Strings.of_rows(np.append(-1, texts.lengths).astype(">i4"))
    packed = Strings.joined([(texts, None)], budget)
    with_empty = Strings(packed.data, np.append(0, packed.bounds))
    return Strings.joined([(lengths, None), (with_empty, None)], budget)


def _fields(columns: Sequence[tuple[np.ndarray, str]]) -> Strings:
    """Encode columns of numbers as fields of binary COPY, and return the bytes of each row.

    Each column is its values and the NumPy type to send them as.
    """
    rows = np.empty(len(columns[0][0]), ",".join(f">i4,{type}" for _, type in columns))
    for place, (values, type) in enumerate(columns):
        rows[f"f{2 * place}"], rows[f"f{2 * place + 1}"] = np.dtype(type).itemsize, values
    return Strings.of_rows(rows)


def _arrays(elements: Strings, lists: Lists, budget: Budget) -> Strings:
    """Encode each list of `elements` as a text[] field of binary COPY."""
    entries = elements.take(lists.entries, budget)
    bodies = Strings(entries.data, entries.bounds[lists.starts - lists.starts[0]])
    # The header holds the field's length, the number of dimensions, a zero for no NULLs, the
    # element type, the array's length and its lower bound.
    heads = np.tile(np.array([0, 1, 0, _TEXT_OID, 0, 1], ">i4"), (len(lists), 1))
    heads[:, 0], heads[:, 4] = bodies.lengths + 20, lists.lengths
    return Strings.joined([(Strings.of_rows(heads), None), (bodies, None)], budget)
