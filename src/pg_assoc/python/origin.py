"""Where baskets came from, and the call that found some rules in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from pg_assoc.api.kept import ItemType
from pg_assoc.api.results import Batch
from pg_assoc.api.reused_baskets import MinedFrom
from pg_assoc.api.source import Group, Options, Pairs
from pg_assoc.core.errors import NoRecord
from pg_assoc.core.rules.fingerprints import Totals
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.named_items import PythonType

if TYPE_CHECKING:
    from pg_assoc.postgres.names import Column
    from pg_assoc.python.rules import Rules


@dataclass(frozen=True, eq=False)
class Origin:
    """`groups` has a row for each group, and `group_values` the same as text.

    The rest is known only of a database: the arguments that name the input, the OIDs that were
    read, and how the group columns are declared.
    """

    groups: pa.Table = field(default_factory=lambda: pa.table({}))
    group_values: Sequence[Group] = ((),)
    item_type: ItemType = field(default=PythonType(str))
    arguments: Mapping[str, Any] = field(default_factory=dict)
    relations: tuple[int, ...] = ()
    group_columns: "tuple[Column, ...] | None" = None


class Side(NamedTuple):
    """A taxonomy or a table of values, as it was read from a database."""

    pairs: Pairs
    name: str
    oids: tuple[int, ...]


class Call:
    """What is known of how some rules came about. `arguments` are as a summary has them.

    `categories` are the labels that stand for other items.
    """

    def __init__(
        self,
        origin: Origin,
        taxonomy: Pairs | None = None,
        totals: Totals | None = None,
        categories: Sequence[str] = (),
    ) -> None:
        self.origin, self.taxonomy, self._totals = origin, taxonomy, totals
        self.categories = categories
        self.arguments: dict[str, Any] = dict(origin.arguments)
        self.mined_on: date | None = None
        self.mined_from: Sequence[MinedFrom] = ()

    @property
    def basket_count(self) -> int:
        return self.totals.baskets or 0

    @property
    def totals(self) -> Totals:
        return self._totals or Totals()

    def explain(
        self, rules: "Rules", baskets: Any, options: Options, budget: Budget
    ) -> Iterable[Batch]:
        raise NoRecord("there is no record of how these rules were mined", "Mine them again.")
