"""assoc_explain says why one rule is or is not in the result of an earlier call.

It recounts the rule on that call's input, and checks the counts against that call's options.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from pg_assoc.core.apply.reasons import RuleCheck
from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.errors import AssocError, BadArgument, listed
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.rules.measures import STORED_MEASURES, Counts
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.results import Batch, few_rows
from pg_assoc.workflows.source import Group, Input, Options, Source

FUNCTION = Function(
    ("pre", "post"),
    ("rules_table", "input_query"),
    "assoc_explanation",
    dict.fromkeys(("ruleid", "count", "pre_count", "post_count", "baskets"), "int4")
    | dict.fromkeys(STORED_MEASURES, "float8")
    | {"reason": "text"},
    rows=1,
)
_CHANGED = "the input has changed since the rules were mined, and the figures are of today's"
_COUNTED_OTHERWISE = "the figures count the empty baskets, which these rules were mined without"


class InputGone(AssocError):
    """This error means that the input of the earlier call no longer exists."""

    pass


class EarlierCall(Protocol):
    """This protocol describes an earlier mining call, and the rules that it found in one `group`.

    The user may have named a view that shows only some of those rules.
    """

    options: Options
    group: Group
    counted_empty_baskets: bool

    def source(self) -> Source:
        """Return the call's input as it is now, or raise InputGone."""

    def items(self) -> Iterable[str]:
        """Return the items of the call's rules, spelled as they are in those rules."""

    def aliases(self, names: Iterable[str]) -> Mapping[str, str]:
        """Map item names to their spelling in the call's rules, without reading the input."""

    def ruleid(self, pre: Sequence[str], post: Sequence[str]) -> int | None:
        """Return the id of the rule with these sides, or None if the call did not find it.

        A rule that the view leaves out is found too.
        """

    def hidden_in(self, ruleid: int) -> str | None:
        """Return the name of a rule's table if the view leaves the rule out, or else None."""

    def last_counts(self) -> Counts | None:
        """Return the counts of the rule with the highest id, or None if there is no rule."""

    def has_input_changed(self, seen: Fingerprinter) -> bool: ...


def run(call: EarlierCall, options: Options, budget: Budget) -> Iterable[Batch]:
    sides = options["pre"], options["post"]
    try:
        source = call.source()
    except InputGone as gone:
        aliases = call.aliases([*sides[0], *sides[1]])
        ruleid = call.ruleid(*([aliases.get(name, name) for name in side] for side in sides))
        reason = f"it cannot be recounted, because the input is gone ({gone.message})"
        return _row(call, ruleid, None, [_presence(call, ruleid), reason])

    stored: list[str] = []

    def named() -> Iterable[str]:
        stored.extend(call.items())
        yield from (*stored, *sides[0], *sides[1])

    read = source.read(named())
    aliases = read.catalog.aliases
    pre, post = (sorted({aliases.get(name, name) for name in side}) for side in sides)
    if both := sorted(set(pre) & set(post)):
        raise BadArgument(f"pre and post both hold {listed(both)}", "Put each item on one side.")
    as_stored = {aliases.get(name, name): name for name in stored}

    def ruleid_of(left: Sequence[str]) -> int | None:
        return call.ruleid(*([as_stored.get(name, name) for name in side] for side in (left, post)))

    seen = Fingerprinter(
        read.catalog.labels, read.item_values or (), budget, not call.counted_empty_baskets
    )
    baskets, total = _baskets_of_group(read, source, call.group, seen)
    check = RuleCheck(pre, post, baskets, read.question(call.options), budget)
    has_changed = call.has_input_changed(seen)
    if (ruleid := ruleid_of(pre)) is not None:
        reasons = [_presence(call, ruleid)]
        reasons += (f"it would now be dropped, for {each}" for each in check.objections())
    else:
        reasons = check.objections() or [
            _redundancy(check, post, ruleid_of, call.options) or _rank(check, call, has_changed)
        ]
    notes = []
    if has_changed:
        notes.append(_CHANGED)
    if seen.baskets != total:
        notes.append(_COUNTED_OTHERWISE)
    return _row(call, ruleid, check, reasons + notes)


def _baskets_of_group(
    read: Input, source: Source, group: Group, seen: Fingerprinter
) -> tuple[CodedBaskets, int]:
    """Return the baskets of one group, and the number of baskets in all the groups.

    Every group is also added to the fingerprinter `seen`.
    """
    *ranks, own = source.group_ranks([*read.group_values, group])
    wanted = {each for each, rank in zip(read.group_values, ranks, strict=True) if rank == own}
    found: CodedBaskets = LocalBaskets.none(len(read.catalog), read.budget)
    total = 0
    for values, baskets in read.groups():
        seen.add_group(baskets)
        if values in wanted:
            found = baskets
        total += baskets.total
    return found, total


def _presence(call: EarlierCall, ruleid: int | None) -> str:
    """Return a sentence on whether a rule is in the rules table, and whether a view hides it."""
    if ruleid is None:
        return "it is not in the table"
    if table := call.hidden_in(ruleid):
        return f"it is rule {ruleid} of {table}, but the view leaves it out"
    return f"it is in the table as rule {ruleid}: it passed every threshold and constraint"


def _redundancy(
    check: RuleCheck,
    post: list[str],
    ruleid_of: Callable[[list[str]], int | None],
    options: Options,
) -> str | None:
    """Return a sentence that names the shorter rule that makes this one redundant, or None."""
    if not options["non_redundant"]:
        return None
    shorter = check.shorter_rule()
    if not shorter:
        return None
    pre, confidence = shorter
    ruleid = ruleid_of(pre)
    return (
        f"redundant: the shorter rule {{{listed(pre, len(pre))}}} =>"
        f" {{{listed(post, len(post))}}}{'' if ruleid is None else f' (rule {ruleid})'}"
        f" has confidence {confidence:.6g}, and this one {check.measure('confidence'):.6g}"
    )


def _rank(check: RuleCheck, call: EarlierCall, has_changed: bool) -> str:
    """Return the reason why a rule that passes every threshold and constraint is absent.

    The usual reason is that the rule ranks below the top k.
    """
    top_k, measure = call.options["top_k"], call.options["order_by"]
    if not top_k:
        return "it is not in the table, though it passes every threshold and constraint now"
    own = check.measure(measure) or 0
    last = call.last_counts()
    least = None if last is None else float(last.measure(measure)[0])
    if least is None or (has_changed and own > least):
        return f"it is not in the table, though it may be among the top {top_k} now"
    looks_tied = f"{own:.6g}" == f"{least:.6g}"
    ties = " (ties go to the larger count, then by the items)" if looks_tied else ""
    return (
        f"outside the top {top_k} by {measure}:"
        f" it has {own:.6g}, and the last rule kept has {least:.6g}{ties}"
    )


def _row(
    call: EarlierCall, ruleid: int | None, check: RuleCheck | None, reasons: list[str]
) -> list[Batch]:
    """Return the one row of the result. Its figures are NULL if the rule was not recounted."""
    figures: list[float | None] = [None] * 8
    if check:
        figures = [check.count, check.pre_count, check.post_count, check.baskets]
        figures += map(check.measure, STORED_MEASURES)
    shown_id = None if ruleid is None or call.hidden_in(ruleid) else ruleid
    return few_rows([*FUNCTION.columns], [(shown_id, *figures, "; ".join(reasons))])
