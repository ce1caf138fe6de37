"""This module writes the SQL that cuts columns into equal-frequency bins.

Columns are grouped by scale, such as numbers or dates. All the columns of one scale are stacked
into rows of (place, value), where the place is the column's number. So they share a single sort,
however many they are.
"""

from dataclasses import dataclass

from pg_assoc.postgres import numbers
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.session import Session
from pg_assoc.workflows.attributes import FIRST_BIN, LATER_BIN, bin_of, is_cut


class _Integer:
    """This class wraps an SQL bigint expression, so that Python's operators build more SQL."""

    def __init__(self, sql: str) -> None:
        self.sql = sql

    def __str__(self) -> str:
        return self.sql

    def __sub__(self, other: object) -> "_Integer":
        return _Integer(f"pg_catalog.int8mi({self}, {other})")

    def __mul__(self, other: object) -> "_Integer":
        return _Integer(f"pg_catalog.int8mul({self}, {other})")

    def __floordiv__(self, other: object) -> "_Integer":
        return _Integer(f"pg_catalog.int8div({self}, {other})")

    def __gt__(self, other: object) -> str:
        return f"pg_catalog.int8gt({self}, {other})"


@dataclass(frozen=True)
class SqlScale:
    """A scale is a kind of value that can be cut into ranges, such as numbers or dates.

    `canonical` is a template of an SQL expression that gives equal values the same spelling.
    """

    name: str
    canonical: str = "{}"

    def value(self, column: Column) -> str:
        """Return SQL for a column's value as it is cut into bins. A number is cast to numeric."""
        return numbers.as_numeric(column) if self is _NUMBERS else column.sql

    def bins(self, values: str, most: int, session: Session) -> str:
        """Return a query that cuts each column into at most `most` bins.

        `values` is a relation (place, value), in which the place is a column's number. The query
        has a row for each place. Its array `starts` holds each bin's least value, or every value
        if the column has too few values to be cut. Its array `labels` holds the matching labels.
        """
        own_bin = bin_of(_Integer("reached"), _Integer("times"), _Integer("total"), most)
        return f"""
            SELECT place, is_cut, pg_catalog.array_agg(start ORDER BY start) AS starts,
                pg_catalog.array_agg(CASE
                    WHEN NOT is_cut THEN label
                    WHEN is_first THEN pg_catalog.format('{FIRST_BIN}', following)
                    ELSE pg_catalog.format('{LATER_BIN}', label, following)
                END ORDER BY start) AS labels
            FROM (
                SELECT *, pg_catalog.lag(start) OVER rising IS NULL AS is_first,
                    pg_catalog.lead(label) OVER rising AS following
                FROM (
                    SELECT place, is_cut, pg_catalog.min(value) AS start,
                        {self._label("pg_catalog.min(value)", session)} AS label
                    FROM ({self._ranked(values, most)}) AS ranked
                    GROUP BY place, is_cut, CASE WHEN is_cut THEN {own_bin} ELSE reached END
                ) AS starts
                WINDOW rising AS (PARTITION BY place ORDER BY start)
            ) AS bounded
            GROUP BY place, is_cut"""

    def bin_label(self, value: str, place: int, session: Session) -> str:
        """Return an SQL expression for the label of the bin that holds `value`.

        The enclosing query must define the result of `bins` under this scale's name.
        """
        has_bins, starts, cuts, labels = (
            f"(SELECT {part} FROM {self.name} WHERE pg_catalog.int4eq(place, {place}))"
            for part in ("is_cut", "starts", "starts[2:]", "labels")
        )
        return f"""CASE
            WHEN {self._is_nan(value)} THEN 'NaN'
            WHEN {has_bins}
                THEN {labels}[pg_catalog.int4pl(pg_catalog.width_bucket({value}, {cuts}), 1)]
            ELSE COALESCE(
                {labels}[pg_catalog.array_position({starts}, {value})],
                {self._label(value, session)})
            END"""

    def _ranked(self, values: str, most: int) -> str:
        """Return a query that gives each distinct value its count and its cumulative count."""
        return f"""
            SELECT *, {is_cut(_Integer("pg_catalog.count(*) OVER whole"), most)} AS is_cut,
                (pg_catalog.sum(times) OVER whole)::bigint AS total,
                (pg_catalog.sum(times) OVER (whole ORDER BY value ROWS UNBOUNDED PRECEDING))::bigint
                    AS reached
            FROM (
                SELECT place, value, pg_catalog.count(*) AS times FROM {values}
                WHERE value IS NOT NULL AND NOT {self._is_nan("value")}
                GROUP BY place, value
            ) AS counted
            WINDOW whole AS (PARTITION BY place)"""

    def _is_nan(self, value: str) -> str:
        return f"pg_catalog.numeric_eq({value}, 'NaN')" if self is _NUMBERS else "false"

    def _label(self, value: str, session: Session) -> str:
        return session.labelled(self.canonical.format(value))


_NUMBERS = SqlScale("numbers", "pg_catalog.trim_scale({})")
_BY_TYPE = {
    "pg_catalog.date": SqlScale("dates"),
    'pg_catalog."timestamp"': SqlScale("timestamps"),
    "pg_catalog.timestamptz": SqlScale("instants"),
    'pg_catalog."time"': SqlScale("times_of_day"),
    'pg_catalog."interval"': SqlScale("intervals", "pg_catalog.justify_interval({})"),
}


def scale_of(column: Column) -> SqlScale | None:
    """Return the kind of value, such as numbers or dates, as which a column is cut into bins.

    Return None if the column's type cannot be cut.
    """
    return _NUMBERS if numbers.is_number(column) else _BY_TYPE.get(column.type.name)
