"""This module defines the record of how some rules were mined, which all hosts share."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Protocol

from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument, NoRecord, listed
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.options import OPTIONS, SIDE_COLUMNS
from pg_assoc.workflows.source import Options, Pairs

# This recorded argument lists the options that were given as pairs, with no relation to name.
UNRECORDED = "unrecorded"
# A summary keeps the type of the customers among the arguments, under these names.
CUSTOMER_TYPE = ("customer_type", "customer_collation")
_NOT_RECORDED = ("verbose", "output_schema", "output_table")
# This matches an integer as every host prints it, so such a name is its own label.
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(E[-+]\d{1,6})?")
_JSON_TYPES: dict[str, type | tuple[type, ...]] = {
    "text": str,
    "regclass": str,
    "bool": bool,
    "int4": int,
    "float8": (int, float),
}


class ItemType(Protocol):
    """An item type decides whether a name that the caller typed equals an item in the data."""

    @property
    def has_one_spelling(self) -> bool:
        """This is true if equal items always have the same label."""

    def aliases(self, seen: Strings, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        """Map each item name that is not among the labels `seen` to another spelling of its value.

        The item type compares the values, so "07" equals "7" for integers. The spelling is a label
        in `seen`, or else an earlier one of `names`. A name that equals none of them is left out.
        """


@dataclass(frozen=True)
class Record:
    """A record holds what is known of how some rules were mined.

    A field that is None is unknown. Baskets that are kept for later questions have a record too,
    which describes only their input.
    """

    # Messages call the rules by this name.
    name: str = "this result"
    # These are the options of the call, as `recorded_arguments` returns them.
    arguments: Mapping[str, Any] = field(default_factory=dict)
    # Fitted rules come from assoc_fit, and not from a search with thresholds.
    is_fitted: bool = False
    mined_on: date | None = None
    total_baskets: int | None = None
    total_rules: int | None = None
    input_fingerprint: str | None = None
    # This is false for rules stored by release 0.1.0, whose figures leave out empty baskets.
    counts_empty_baskets: bool = True
    # This is true if the rules are known to be all or some of the call's rules, unedited.
    is_intact: bool = False
    # A backend leaves this out, and asks PostgreSQL to match names.
    item_type: ItemType | None = None
    customer_type: ItemType | None = None
    has_integer_items: bool = False
    taxonomy: Pairs | None = None
    # This is true if the caller who applies the rules passed a taxonomy of their own.
    is_taxonomy_given: bool = False
    # Categories are labels that stand for other items. A backend reads only enough of them to tell
    # taxonomies apart.
    categories: Sequence[str] | None = ()
    item_values: Pairs | None = None
    # These are the OIDs of the relations that the call read. Its rules may not overwrite them.
    relations: Collection[int] = ()
    # A view may show the rules of several calls. This field then holds each call's record.
    parts: Sequence["Record"] = ()

    @property
    def calls(self) -> Sequence["Record"]:
        """The record of each call that the rules come from."""
        return self.parts or [self]

    def require_mined(self) -> None:
        """Raise if the rules were fitted, since no threshold then says why a rule is missing."""
        if self.is_fitted:
            raise BadArgument(
                f"the rules in {self.name} were fitted, so there are no thresholds to explain",
                "To see what is bought with an item, and how often, use assoc_related.",
            )

    def search_options(self) -> dict[str, Any]:
        """Return the arguments that would repeat the call, or raise if some of them are lost."""
        arguments = dict(self.arguments)
        held = {"taxonomy": self.taxonomy, "item_values": self.item_values}
        if lost := [name for name in arguments.pop(UNRECORDED, ()) if held.get(name) is None]:
            raise NoRecord(
                f"the rules in {self.name} were mined with {' and '.join(lost)} from no table",
                "Mine again. Only the name of a table is kept for that.",
            )
        return arguments | {name: pairs for name, pairs in held.items() if pairs is not None}

    def check_taxonomy(
        self, taxonomy: Pairs | None, aliases: Mapping[str, str], budget: Budget
    ) -> None:
        """Warn if the taxonomy lacks some of the rules' categories.

        Raise instead if a recorded taxonomy lacks all of them, because the record must then belong
        to other rules.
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
    """Return a call's options in the form that a summary stores.

    Item names are replaced by their labels. An option that was given as a list of pairs is left
    out, and its name is listed under UNRECORDED.
    """
    arguments = dict(options)
    for option in ITEM_OPTIONS:
        if options.get(option):
            arguments[option] = [aliases.get(name, name) for name in options[option]]
    lost = [option for option in SIDE_COLUMNS if isinstance(options.get(option), list)]
    arguments |= {**dict.fromkeys((*lost, *_NOT_RECORDED)), UNRECORDED: lost or None}
    return {name: value for name, value in arguments.items() if value is not None}


def stored_arguments(parsed: Any) -> dict[str, Any] | None:
    """Return the recorded arguments from parsed JSON, or None if they are malformed.

    The check is needed because the owner of a summary or a file can have put anything there.
    """
    if not (isinstance(parsed, dict) and all(_is_sound(*each) for each in parsed.items())):
        return None
    decimals = (n for n in parsed if n in OPTIONS and OPTIONS[n].sql_type == "numeric")
    return parsed | {name: Decimal(parsed[name]) for name in decimals}


def _is_sound(name: str, value: Any) -> bool:
    """Return whether a stored argument has a known name and a value of the right JSON type."""
    sql_type = OPTIONS[name].sql_type if name in OPTIONS else ""
    if name in CUSTOMER_TYPE:
        return isinstance(value, str)
    if sql_type == "text[]" or name == UNRECORDED:
        return isinstance(value, list) and all(isinstance(each, str | None) for each in value)
    if sql_type == "numeric":
        return isinstance(value, str) and _NUMBER.fullmatch(value) is not None
    return isinstance(value, _JSON_TYPES.get(sql_type, ()))
