"""This module defines how rules are stored in a Parquet file, and reads such files.

The file has the rules' usual columns. Its metadata records how the rules were mined, under the key
`pg_assoc`, as the JSON object that `metadata` makes. Every later release must read this format.

The metadata holds no item values, such as margins, which applying the rules does not need.

It names no table or query. One reason is that a file is passed around. The other is that
the file's author could otherwise make a reader's database run the author's view.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow, items
from pg_assoc.frames.keys import FrameGroupCoder
from pg_assoc.frames.named_items import PythonType
from pg_assoc.frames.values import ArrayCoder
from pg_assoc.postgres.types import Type
from pg_assoc.python.column_types import ColumnType
from pg_assoc.python.group_table import GroupTable
from pg_assoc.workflows.options import INPUT, SIDE_COLUMNS
from pg_assoc.workflows.record import UNRECORDED, ItemType, Record, stored_arguments
from pg_assoc.workflows.results import Texts
from pg_assoc.workflows.rules import COUNTED, CUSTOMER, MEASURES, WEIGHT, RuleSet
from pg_assoc.workflows.source import Group

_KEY, _FORMAT_VERSION = "pg_assoc", 1
_NAMING_RELATIONS = (*INPUT, "input_query", "group_cols", "customer_col", *SIDE_COLUMNS)
# These fields of a record go into JSON unconverted. Each maps to the types that it may hold.
_PLAIN_FIELDS: dict[str, Any] = {
    "total_baskets": int | None,
    "total_rules": int | None,
    "input_fingerprint": str | None,
    "counts_empty_baskets": bool,
    "has_integer_items": bool,
    "is_fitted": bool,
}
# The first match names an item's type, so a subclass must come before its base.
_KINDS: dict[str, tuple[type, ...]] = {
    "bool": (bool, np.bool_),
    "int": (int, np.integer),
    "float": (float, np.floating),
    "decimal": (Decimal,),
    "datetime": (datetime, np.datetime64),
    "date": (date,),
    "time": (time,),
    "uuid": (UUID,),
    "bytes": (bytes,),
    "text": (str, object),
}


def metadata(rules: RuleSet, names: Mapping[str, str] | None, budget: Budget) -> dict[str, str]:
    """Return the Parquet metadata that records how rules were mined, and any display `names`."""
    record = rules.record
    used = rules.compact(budget).labels.each_text(budget) if names else ()
    described = {
        "format_version": _FORMAT_VERSION,
        "arguments": _without_relations(rules.arguments_to_store()),
        "mined_on": record.mined_on,
        **{name: getattr(record, name) for name in _PLAIN_FIELDS},
        "rules_fingerprint": rules.fingerprint(budget) if _can_vouch(rules) else None,
        "item_type": _described(record.item_type),
        "customer_type": _described(record.customer_type),
        "taxonomy": record.taxonomy,
        "categories": record.categories,
        "names": names and {label: names[label] for label in used if label in names},
        # A column of decimals has one scale, so its values do not give the groups' labels back.
        "groups": [rules.group_values[group] for group in _groups_by_row(rules.group_of_rule)],
    }
    return {_KEY: json.dumps(described, default=str)}


def read(path: Path, budget: Budget) -> tuple[RuleSet, GroupTable, dict[str, str] | None]:
    """Read a Parquet file of rules. Return the rules, their groups and any display names."""
    from pyarrow import parquet

    hint = "Load a .parquet file that rules.save() or pg-assoc mine wrote, as it was written."
    try:
        with parquet.ParquetFile(path) as file:
            if (text := (file.metadata.metadata or {}).get(_KEY.encode())) is None:
                raise BadArgument(f"{path} does not say how its rules were mined", hint)
            described = json.loads(text)
            if described["format_version"] != _FORMAT_VERSION:
                raise BadArgument(f"{path} was written by a later release", "Upgrade pg_assoc.")
            names = described["names"] and dict(_pairs(described["names"].items()))
            rules, groups = _rules(file.read(), _record(described), names or {}, budget)
            rules = _with_group_labels(rules, described["groups"])
    except BadArgument:
        raise
    except (pa.ArrowException, AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadArgument(f"cannot read rules from {path}: {error}", hint) from None
    if fingerprint := described.get("rules_fingerprint"):
        rules = rules.with_record(is_intact=True)
        if not (_can_vouch(rules) and rules.fingerprint(budget) == fingerprint):
            rules = rules.with_record(is_intact=False)
    return rules, groups, names


def _groups_by_row(group_of_rule: Ints) -> list[int]:
    """Return the numbers of the groups, in the order in which the rules first show them."""
    first_rows = np.unique(group_of_rule, return_index=True)[1]
    return list(group_of_rule[np.sort(first_rows)].tolist())


def _with_group_labels(rules: RuleSet, saved: list[list[Any]]) -> RuleSet:
    values = list(rules.group_values)
    for group, labels in zip(_groups_by_row(rules.group_of_rule), saved, strict=True):
        values[group] = tuple(None if each is None else str(each) for each in labels)
    return replace(rules, group_values=values)


def _can_vouch(rules: RuleSet) -> bool:
    """Return whether rules are unedited, and have the measures that a fingerprint needs."""
    return rules.record.is_intact and set(COUNTED) <= set(rules.measure_names)


def _without_relations(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return a call's arguments without those that name a table, a column or a query.

    A taxonomy or item values that the call used are listed under `UNRECORDED` instead.
    """
    kept = {name: value for name, value in arguments.items() if name not in _NAMING_RELATIONS}
    named = [*arguments, *arguments.get(UNRECORDED, ())]
    lost = [option for option in SIDE_COLUMNS if option in named]
    return {**kept, UNRECORDED: lost} if lost else kept


def _described(item_type: ItemType | None) -> dict[str, Any]:
    """Return the items' type as a JSON object for the file's metadata."""
    if isinstance(item_type, ColumnType):
        return {"sql": item_type.type._asdict()}
    kind, is_trimmed = item_type if isinstance(item_type, PythonType) else PythonType(str)
    name = next(name for name, types in _KINDS.items() if issubclass(kind, types))
    return {"python": name, "is_trimmed": is_trimmed}


def _type(described: dict[str, Any]) -> ItemType:
    if "sql" in described:
        return ColumnType(Type(**described["sql"]), None)
    return PythonType(_KINDS[described["python"]][0], bool(described["is_trimmed"]))


def _record(described: dict[str, Any]) -> Record:
    """Return the `Record` in a file's metadata. Raise ValueError if its fields are malformed."""
    arguments = stored_arguments(described["arguments"])
    if arguments is None or not all(isinstance(described[n], t) for n, t in _PLAIN_FIELDS.items()):
        raise ValueError("its record was edited")
    taxonomy, categories = described["taxonomy"], described["categories"]
    return Record(
        arguments=_without_relations(arguments),
        mined_on=described["mined_on"] and date.fromisoformat(described["mined_on"]),
        item_type=_type(described["item_type"]),
        customer_type=_type(described["customer_type"]),
        taxonomy=taxonomy and _pairs(taxonomy),
        categories=categories and list(map(str, categories)),
        **{name: described[name] for name in _PLAIN_FIELDS},
    )


def _pairs(parsed: Any) -> list[tuple[str, Any]]:
    return [(str(item), None if other is None else str(other)) for item, other in parsed]


def _rules(
    table: pa.Table, record: Record, names: Mapping[str, str], budget: Budget
) -> tuple[RuleSet, GroupTable]:
    """Convert a file's table to rules and their groups, turning display names back into labels."""
    leading = table.column_names[: table.column_names.index("ruleid")]
    group_of_rule, group_values, groups = _groups(table.select(leading), budget)
    label_of = {name: label for label, name in names.items()}
    lists = pa.chunked_array([*table["pre"].chunks, *table["post"].chunks], table["pre"].type)
    labels = items.leaves(items.renamed(lists, label_of) if label_of else lists)
    if table["ruleid"].null_count or lists.null_count or labels.null_count:
        raise ValueError("a rule lacks its id, a side or an item")
    starts = starts_of(pc.list_value_length(lists).to_numpy())
    texts = arrow.strings(labels.cast(pa.large_string()).combine_chunks())
    places = np.arange(len(table), dtype=np.int32)
    sides = RuleSides.of(starts, texts, places, places + len(table), budget)
    if record.has_integer_items and items.as_integers(sides.labels) is None:
        record = replace(record, has_integer_items=False)
    types = {name: pa.int32() if name == "count" else pa.float64() for name in (*MEASURES, WEIGHT)}
    present = [name for name in MEASURES if name in table.column_names[len(leading) :]]
    customers = None
    if table.column_names[-2:] == [WEIGHT, CUSTOMER]:
        present.append(WEIGHT)
        coded = table[CUSTOMER].cast(pa.large_string()).combine_chunks().dictionary_encode()
        customers = Texts(arrow.strings(coded.dictionary), coded.indices.fill_null(-1).to_numpy())
    rules = RuleSet.of_columns(
        record,
        group_values,
        sides=sides,
        ids=table["ruleid"].cast(pa.int32()).to_numpy(),
        measures={name: table[name].cast(types[name]).to_numpy() for name in present},
        group_of_rule=group_of_rule,
        customers=customers,
    )
    return rules, GroupTable(groups)


def _groups(columns: pa.Table, budget: Budget) -> tuple[Ints, list[Group], pa.Table]:
    """Return each row's group number, the groups' values as text, and the same as a typed table."""
    coders = [ArrayCoder(field.type, field.name, budget) for field in columns.schema]
    coder = FrameGroupCoder(coders, columns.column_names, budget)
    codes = np.zeros(columns.num_rows, np.int32)
    if coders and columns.num_rows:
        codes = coder.encode([column.combine_chunks() for column in columns.columns])
    group_of, group_values, groups = coder.finish([None] * len(coders))
    return group_of[codes], group_values, groups
