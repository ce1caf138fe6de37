from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple
from functools import partial
from typing import Any

from pg_assoc.core.baskets import Baskets
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.explaining import Counts, Trial
from pg_assoc.core.fingerprints import Fingerprinter
from pg_assoc.core.question import check_combination, listed
from pg_assoc.options import OPTIONS, SIGNATURES
from pg_assoc.server import equality, errors, spi
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.equality import Spellings
from pg_assoc.server.errors import SqlError
from pg_assoc.server.matching import aliases_among
from pg_assoc.server.mined_rules import MinedRules
from pg_assoc.server.provenance import with_summaries
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_source import TO_COUNT, rules_relation, stored_items
from pg_assoc.server.summary import Record

_RANKED = ("support", "confidence", "lift")
_GONE = (errors.NO_TABLE, errors.NO_SCHEMA, errors.NO_COLUMN)
_CHANGED = "the input has changed since the rules were mined, and the figures are of today's"
_COUNTED_OTHERWISE = "the figures count the empty baskets, which these rules were mined without"


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    for side in ("pre", "post"):
        if not options[side] or None in options[side]:
            raise BadArgument(f"{side} must hold one or more items and no NULL", OPTIONS[side].hint)
    relation = rules_relation(options["rules_table"], TO_COUNT)
    pre, post = options["pre"], options["post"]
    with call.under_own_name():
        row = with_summaries(
            relation, lambda found: _explain(pre, post, MinedRules(relation, found, call), call)
        )
    yield row


def _explain(pre: list[str], post: list[str], mined: MinedRules, call: Call) -> Chunk:
    options = SIGNATURES["assoc_rules"].checked(mined.record.arguments)
    check_combination(options)
    try:
        source = Source(options)
    except SqlError as error:
        if error.sqlstate not in _GONE:
            raise
        ruleid = _ruleid_without_input(pre, post, mined, call)
        gone = f"it cannot be recounted, because the input is gone ({error.message})"
        return _row(mined.shown(ruleid), None, [mined.presence(ruleid), gone])

    stored = [] if source.item_type.is_plain_text else stored_items(mined.summary.rules, call)
    read = Input(source, call, named=[*stored, *pre, *post])
    aliases = read.catalog.aliases
    pre, post = (sorted({aliases.get(name, name) for name in side}) for side in (pre, post))
    if both := sorted(set(pre) & set(post)):
        raise BadArgument(f"pre and post both hold {listed(both)}", "Put each item on one side.")
    ruleid_of = partial(mined.ruleid, post=post, as_stored={aliases.get(n, n): n for n in stored})
    ruleid = ruleid_of(pre)
    seen = Fingerprinter(
        read.catalog.labels, read.item_values, call, mined.record.format_version == 1
    )
    baskets, total = _baskets_of_group(read, source, mined.group, seen, call)
    trial = Trial(pre, post, baskets, read.question(), call)
    has_changed = _has_changed(source, seen, mined.record)

    if ruleid is not None:
        reasons = [mined.presence(ruleid)]
        reasons += (f"it would now be dropped, for {each}" for each in trial.objections())
    else:
        reasons = trial.objections() or [
            _last_reason(trial, post, ruleid_of, mined, options, has_changed)
        ]
    notes = [_CHANGED] * has_changed + [_COUNTED_OTHERWISE] * (seen.baskets != total)
    return _row(mined.shown(ruleid), trial.counts, reasons + notes)


def _ruleid_without_input(
    pre: list[str], post: list[str], mined: MinedRules, call: Call
) -> int | None:
    aliases: Mapping[str, str] = {}
    if type := mined.summary.item_type():
        aliases = aliases_among([*stored_items(mined.summary.rules, call), *pre, *post], type, call)
    return mined.ruleid(pre, post, as_stored=aliases)


def _baskets_of_group(
    read: Input, source: Source, group: Spellings, seen: Fingerprinter, call: Call
) -> tuple[Baskets, int]:
    """And the number of baskets in all groups, each of which is shown to `seen`."""
    *ranks, own = equality.ranks(source.groups, [*read.group_values, group])
    wanted = {each for each, rank in zip(read.group_values, ranks, strict=True) if rank == own}
    found, total = Baskets.none(len(read.catalog), call), 0
    for values, baskets in read.groups():
        seen.add_group(baskets)
        found, total = baskets if values in wanted else found, total + baskets.total
    return found, total


def _has_changed(source: Source, seen: Fingerprinter, record: Record) -> bool:
    """Format 1 hashed the labels of the connection that mined, and matched a taxonomy as text."""
    type = source.item_type
    has_same_labels = type.is_plain_text or (type.has_steady_text and not source.sides)
    if record.format_version == 1 and not has_same_labels:
        return seen.baskets != record.total_baskets
    return seen.of_input() != record.input_fingerprint


def _last_reason(
    trial: Trial,
    post: list[str],
    ruleid_of: Callable[[list[str]], int | None],
    mined: MinedRules,
    options: dict[str, Any],
    has_changed: bool,
) -> str:
    """For a rule that is absent although it passes every threshold and constraint."""
    if options["non_redundant"] and (shorter := trial.shorter_rule()):
        pre, confidence = shorter
        ruleid = ruleid_of(pre)
        return (
            f"redundant: the shorter rule {{{listed(pre, len(pre))}}} =>"
            f" {{{listed(post, len(post))}}}{'' if ruleid is None else f' (rule {ruleid})'}"
            f" has confidence {confidence:.6g}, and this one {trial.counts.confidence:.6g}"
        )
    if not options["top_k"]:
        return "it is not in the table, though it passes every threshold and constraint now"
    measure, counts = options["order_by"], trial.counts
    own = _score(measure, {name: getattr(counts, name) for name in _RANKED})
    last = mined.last_rule()
    if last is None or (has_changed and own > _score(measure, last)):
        return f"it is not in the table, though it may be among the top {options['top_k']} now"
    least = _score(measure, last)
    ties = " (ties go to the larger count, then by the items)" * (f"{own:.6g}" == f"{least:.6g}")
    return (
        f"outside the top {options['top_k']} by {measure}:"
        f" it has {own:.6g}, and the last rule kept has {least:.6g}{ties}"
    )


def _score(measure: str, rule: spi.Row) -> float:
    if measure == "leverage":
        return float(rule["support"] - rule["support"] / rule["lift"])
    return float(rule[measure])


def _row(ruleid: int | None, counts: Counts | None, reasons: list[str]) -> Chunk:
    figures: list[float | None] = [None] * 8
    if counts:
        figures = [*astuple(counts), *(getattr(counts, name) for name in (*_RANKED, "conviction"))]
    return [*(None if n is None else repr(n) for n in (ruleid, *figures)), "; ".join(reasons)]
