"""The one record of how some rules were mined, whichever host mined them or keeps them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Protocol

from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import NoRecord, listed
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.options import OPTIONS, SIDE_COLUMNS
from pg_assoc.workflows.source import Options, Pairs

# This argument lists the options whose pairs came from no relation, so that none can be named.
UNRECORDED = "unrecorded"
_NOT_RECORDED = ("verbose", "output_schema", "output_table")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(E[-+]\d{1,6})?")
_JSON_TYPES: dict[str, type | tuple[type, ...]] = {
    "text": str,
    "regclass": str,
    "bool": bool,
    "int4": int,
    "float8": (int, float),
}


class ItemType(Protocol):
    """The type of some items, which decides whether a name that a caller typed is one of them."""

    @property
    def has_one_spelling(self) -> bool:
        """Whether equal items always have the same label."""

    def aliases(self, seen: Strings, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        """Map each name that is not among the labels `seen` to an equal label or earlier name."""


@dataclass(frozen=True)
class Record:
    """What is known of how some rules were mined. A field that is None is unknown.

    Baskets that are kept for later questions have a record too, which describes only their input.
    """

    # What messages call the rules.
    name: str = "this result"
    # The options of the call, as `recorded_arguments` gives them.
    arguments: Mapping[str, Any] = field(default_factory=dict)
    mined_on: date | None = None
    total_baskets: int | None = None
    total_rules: int | None = None
    input_fingerprint: str | None = None
    # Release 0.1.0 counted no empty basket.
    counts_empty_baskets: bool = True
    # Whether the rules are known to be the call's own, or some of them, with no edit.
    is_intact: bool = False
    # A backend leaves this out, and asks PostgreSQL to match names.
    item_type: ItemType | None = None
    has_integer_items: bool = False
    taxonomy: Pairs | None = None
    # Whether whoever applies the rules passed a taxonomy in place of the recorded one.
    is_taxonomy_given: bool = False
    # Labels that stand for other items. A backend reads only enough to tell taxonomies apart.
    categories: Sequence[str] | None = ()
    item_values: Pairs | None = None
    # The OIDs of the relations that the call read, which its rules may not replace.
    relations: Collection[int] = ()
    # A view may show the rules of several calls. It then has the record of each here.
    parts: Sequence["Record"] = ()

    @property
    def calls(self) -> Sequence["Record"]:
        """The record of each call that the rules come from."""
        return self.parts or [self]

    def search_options(self) -> dict[str, Any]:
        """Return the arguments that would repeat the call, or raise if some of them are lost."""
        arguments = dict(self.arguments)
        held = {"taxonomy": self.taxonomy, "item_values": self.item_values}
        if lost := [name for name in arguments.pop(UNRECORDED, ()) if held.get(name) is None]:
            raise NoRecord(
                f"the rules in {self.name} were mined with {' and '.join(lost)} from no table",
                "Mine again, with a table's name for that.",
            )
        return arguments | {name: pairs for name, pairs in held.items() if pairs is not None}

    def check_taxonomy(
        self, taxonomy: Pairs | None, aliases: Mapping[str, str], budget: Budget
    ) -> None:
        """Warn if the taxonomy lacks some of the rules' categories.

        A recorded taxonomy that lacks all of them is an error, since the record is then not theirs.
        """
        categories = self.categories or ()
        known = {aliases.get(name, name) for name in categories_of(taxonomy or ())}
        if lost := [name for name in categories if aliases.get(name, name) not in known]:
            message = f"the taxonomy lacks categories of the rules in {self.name}: {listed(lost)}"
            hint = "Pass the taxonomy that they were mined with, or mine again."
            if len(lost) == len(categories) and not self.is_taxonomy_given:
                raise NoRecord(message, hint)
            budget.warn(message, hint)


def recorded_arguments(options: Options, aliases: Mapping[str, str]) -> dict[str, Any]:
    """Return a call's options as a summary keeps them: with items by their labels, and no pairs."""
    arguments = dict(options)
    for option in ITEM_OPTIONS:
        if options[option]:
            arguments[option] = [aliases.get(name, name) for name in options[option]]
    lost = [option for option in SIDE_COLUMNS if isinstance(options[option], list)]
    arguments |= {**dict.fromkeys((*lost, *_NOT_RECORDED)), UNRECORDED: lost or None}
    return {name: value for name, value in arguments.items() if value is not None}


def stored_arguments(parsed: Any) -> dict[str, Any] | None:
    """Return the arguments in some parsed JSON, or None if they are not as we write them.

    The owner of a summary or of a file can have put anything there.
    """
    if not (isinstance(parsed, dict) and all(_is_sound(*each) for each in parsed.items())):
        return None
    decimals = (n for n in parsed if n != UNRECORDED and OPTIONS[n].sql_type == "numeric")
    return parsed | {name: Decimal(parsed[name]) for name in decimals}


def _is_sound(name: str, value: Any) -> bool:
    sql_type = OPTIONS[name].sql_type if name in OPTIONS else ""
    if sql_type == "text[]" or name == UNRECORDED:
        return isinstance(value, list) and all(isinstance(each, str | None) for each in value)
    if sql_type == "numeric":
        return isinstance(value, str) and _NUMBER.fullmatch(value) is not None
    return isinstance(value, _JSON_TYPES.get(sql_type, ()))
