from collections.abc import Iterator
from dataclasses import astuple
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
from pg_assoc.server.mined_rules import MinedRules
from pg_assoc.server.provenance import with_claims
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_source import TO_COUNT, rules_relation

_RANKED = ("support", "confidence", "lift")
_GONE = (errors.NO_TABLE, errors.NO_SCHEMA, errors.NO_COLUMN)
_CHANGED = "the input has changed since the rules were mined, and the figures are of today's"


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    for side in ("pre", "post"):
        if not options[side] or None in options[side]:
            raise BadArgument(f"{side} must hold one or more items and no NULL", OPTIONS[side].hint)
    relation = rules_relation(options["rules_table"], TO_COUNT)
    pre, post = options["pre"], options["post"]
    with call.under_own_name():
        row = with_claims(
            relation,
            call,
            lambda claims: _explain(pre, post, MinedRules(relation, claims, call), call),
        )
    yield row


def _explain(pre: list[str], post: list[str], mined: MinedRules, call: Call) -> Chunk:
    options = SIGNATURES["assoc_rules"].checked(mined.record.arguments)
    check_combination(options)
    ruleid = mined.ruleid(pre, post)
    try:
        source = Source(options)
    except SqlError as error:
        if error.sqlstate not in _GONE:
            raise
        verdict = mined.presence(ruleid)
        gone = f"it cannot be recounted, because the input is gone ({error.message})"
        return _row(mined.shown(ruleid), None, [verdict, gone])

    read = Input(source, call, named=[*pre, *post])
    pre, post = (sorted({read.catalog.aliases.get(n, n) for n in side}) for side in (pre, post))
    if both := sorted(set(pre) & set(post)):
        raise BadArgument(f"pre and post both hold {listed(both)}", "Put each item on one side.")
    baskets, fingerprint = _baskets_of_group(read, source, mined.group, call)
    trial = Trial(pre, post, baskets, read.question(), call)
    has_changed = fingerprint != mined.record.input_fingerprint

    if ruleid is not None:
        reasons = [mined.presence(ruleid)]
        reasons += (f"it would now be dropped, for {each}" for each in trial.objections())
    else:
        reasons = trial.objections() or [_last_reason(trial, post, mined, options, has_changed)]
    return _row(mined.shown(ruleid), trial.counts, [*reasons, *[_CHANGED] * has_changed])


def _baskets_of_group(
    read: Input, source: Source, group: Spellings, call: Call
) -> tuple[Baskets, str]:
    """And the fingerprint of the whole input."""
    *ranks, own = equality.ranks(source.groups, [*read.group_values, group])
    wanted = {each for each, rank in zip(read.group_values, ranks, strict=True) if rank == own}
    seen = Fingerprinter(read.catalog.labels, read.item_values, call)
    found = Baskets.none(len(read.catalog), call)
    for values, baskets in read.groups():
        seen.add_group(baskets)
        found = baskets if values in wanted else found
    return found, seen.of_input()


def _last_reason(
    trial: Trial, post: list[str], mined: MinedRules, options: dict[str, Any], has_changed: bool
) -> str:
    """For a rule that is absent although it passes every threshold and constraint."""
    if options["non_redundant"] and (shorter := trial.shorter_rule()):
        pre, confidence = shorter
        ruleid = mined.ruleid(pre, post)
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
