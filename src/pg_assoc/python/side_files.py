"""This module reads the files that describe the items: their names, taxonomy and values."""

from os import PathLike
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.cells import Cleaned
from pg_assoc.files.file import File
from pg_assoc.files.levels import edges_of_levels
from pg_assoc.frames.tables import Table, folded
from pg_assoc.python import arguments
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.file_baskets import tell_of_lookalikes
from pg_assoc.workflows.source import Pairs

_EDGE_COLUMNS = ["item", "parent"]


class Products(NamedTuple):
    """`Products` holds the keywords of `pg_assoc.read` that give the items names and categories."""

    names: Any = None
    name_column: Any = None
    taxonomy: Any = None
    taxonomy_columns: Any = None

    @property
    def column_of_input(self) -> Any:
        """This property is the column of the baskets' own file that has the names, if any."""
        return self.name_column if self.names is None else None

    def added_to(self, baskets: Baskets, file: File) -> Baskets:
        """Return the baskets with the item names and the taxonomy that the caller gave attached.

        If either is a path, it is read with the encoding of `file`, the baskets' own file.
        """
        budget = baskets._limits.budget()
        if self.names is not None:
            names = file.beside(self.names) if _is_a_path(self.names) else self.names
            baskets = baskets._named(names, self.name_column)
        if _is_a_path(self.taxonomy):
            edges = self._edges(file.beside(self.taxonomy), baskets, budget)
            if named := {name for edge in edges for name in edge if name is not None}:
                tell_of_lookalikes(baskets, budget, sorted(named))
            baskets._taxonomy = edges
        elif self.taxonomy_columns is not None:
            raise BadArgument(
                f"{budget.option('taxonomy_columns')} is only for a file of levels",
                f"Name that file as {budget.option('taxonomy')}.",
            )
        elif self.taxonomy is not None:
            baskets._taxonomy = arguments.pairs("taxonomy", self.taxonomy)
        return baskets

    def _edges(self, file: File, baskets: Baskets, budget: Budget) -> Pairs:
        """Read a file of items and their parents, or of items and their levels."""
        wanted = arguments.names(self.taxonomy_columns)
        if not wanted and (table := _of_edges(file, budget)):
            return arguments.pairs("taxonomy", arguments.rows_of("taxonomy", table))
        table = Cleaned(file.table(wanted, budget))
        levels = [table.place_of(name, budget.option("taxonomy_columns")) for name in wanted]
        if not wanted:
            levels = list(range(1, len(table.names)))
        return [*edges_of_levels(table, levels, baskets._labels(), file.path, budget)]


def _of_edges(file: File, budget: Budget) -> Table | None:
    """Open a taxonomy as pairs, or return None if it lacks the columns item and parent."""
    try:
        table = file.table(_EDGE_COLUMNS, budget)
    except BadArgument:
        # Any fault but that of the header comes up again when the file is opened for its levels.
        return None
    # The two columns of a Parquet file have always been taken in order, whatever their names.
    is_a_pair = file.is_parquet and len(table.names) == 2
    is_named = set(_EDGE_COLUMNS) <= set(map(folded, table.names))
    return Cleaned(table) if is_named or is_a_pair else None


def item_values_in(file: File, budget: Budget) -> list[tuple[Any, ...]]:
    """Read a file of items and their values.

    The file must have a header. Otherwise its first pair could be taken for one, and silently lost.
    """
    table = file.table(["item", "value"], budget)
    numbers = file.number_reader(table, budget)
    pairs = [
        (item, numbers.read(value, "value") if isinstance(value, str) else value)
        for item, value in arguments.rows_of("item_values", Cleaned(table))
        if item is not None
    ]
    numbers.finish()
    return pairs


def _is_a_path(given: Any) -> bool:
    return isinstance(given, str | PathLike)
