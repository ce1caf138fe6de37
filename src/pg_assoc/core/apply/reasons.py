"""This module recounts one rule, and explains in words which mining options reject the rule."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from pg_assoc.core.apply._significance import log10_p_value
from pg_assoc.core.apply.recount import ItemsetCounter
from pg_assoc.core.baskets.baskets import CodedBaskets, min_count
from pg_assoc.core.errors import listed
from pg_assoc.core.rules._tails import passes_fisher_test
from pg_assoc.core.rules.levels import distinct_items
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget

_ITEMS_AT_ONCE = 2**16


class RuleCheck:
    """A rule check counts one rule on some baskets and compares it with the options of a call.

    `pre` and `post` are the labels on the rule's left and right sides. No label may repeat.
    """

    def __init__(
        self,
        pre: Sequence[str],
        post: Sequence[str],
        baskets: CodedBaskets,
        question: Question,
        budget: Budget,
    ) -> None:
        self._baskets, self._question, self._budget = baskets, question, budget
        self._names = [*pre, *post]
        self._left, self._right = range(len(pre)), range(len(pre), len(self._names))
        self._codes = question.catalog.find(self._names, budget)
        self._codes[self._codes < 0] = len(question.catalog)
        sides = [range(len(self._names)), self._left, self._right]
        self.count, self.pre_count, self.post_count = self._count(sides)
        self.baskets = baskets.total

    def measure(self, name: str) -> float | None:
        """Return the rule's value of the named measure, or None if that value is undefined."""
        counts = Counts.of(self.count, self.pre_count, self.post_count, self.baskets)
        value = float(counts.measure(name)[0])
        return None if math.isnan(value) else value

    def objections(self) -> list[str]:
        """Return a message for each option that rejects the rule.

        Redundancy and top_k are not checked, since they judge only the rules that pass the rest.
        """
        held = np.append(self._baskets.counts, 0)[self._baskets.numbers_of(self._codes)]
        if unknown := [name for name, n in zip(self._names, held, strict=True) if not n]:
            return [f"unknown item: no basket holds {listed(unknown)}"]
        checks = self._ancestors, self._sizes, self._items, self._thresholds, self._chance
        return [objection for check in checks for objection in check()]

    def shorter_rule(self) -> tuple[list[str], float] | None:
        """Find a shorter left side that predicts the rule's right side at least as confidently.

        Return the labels and the confidence of that left side, or None if there is none. The
        shortest such subset of the rule's left side wins, and then the most confident.
        """
        best = None
        to_beat = Fraction(self.count, self.pre_count)
        for size in range(1, len(self._left)):
            parts = combinations(self._left, size)
            while some := list(islice(parts, _ITEMS_AT_ONCE // len(self._names))):
                whole_rules = [(*part, *self._right) for part in some]
                counts = self._count(whole_rules + some)
                for place, part in self._budget.each(enumerate(some)):
                    confidence = Fraction(counts[place], counts[len(some) + place])
                    if confidence > to_beat or (confidence == to_beat and best is None):
                        best, to_beat = part, confidence
            if best:
                return [self._names[place] for place in best], float(to_beat)
        return None

    def _count(self, places: Sequence[Sequence[int]]) -> list[int]:
        """Count the baskets that hold each itemset, given as positions among the rule's items."""
        counter = ItemsetCounter(Lists.of(places), self._codes, self._baskets, self._budget)
        counts = counter.count(self._baskets)
        return list(counts.tolist())

    def _ancestors(self) -> Iterator[str]:
        """Yield an objection for each item that the rule holds together with an ancestor of it."""
        ancestors = self._question.catalog.ancestors
        if not ancestors:
            return
        name_of = dict(zip(self._codes.tolist(), self._names, strict=True))
        for code, name in name_of.items():
            if above := [name_of[each] for each in ancestors[code].tolist() if each in name_of]:
                yield f'taxonomy: it holds "{name}" together with its ancestor {listed(above)}'

    def _sizes(self) -> Iterator[str]:
        """Yield an objection for each size limit that the rule exceeds."""
        for option, what, size in (
            ("max_itemset_size", "it", len(self._names)),
            ("max_lhs_size", "its left side", len(self._left)),
            ("max_rhs_size", "its right side", len(self._right)),
        ):
            if size > (most := getattr(self._question, option)):
                yield f"size limit: {what} has {size} items, and {option} is {most}"

    def _items(self) -> Iterator[str]:
        """Yield an objection for each way the rule has a barred item or lacks a required one."""
        named = {option: mask[self._codes] for option, mask in self._question.named.items()}
        everything = range(len(self._names))
        for option, places, is_barred, verb in (
            ("lhs_items", self._left, False, "lacks"),
            ("rhs_items", self._right, False, "lacks"),
            ("exclude_items", everything, True, "holds"),
        ):
            barred = [p for p in places if option in named and named[option][p] == is_barred]
            if barred:
                yield f"constraint: {option} {verb} {listed([self._names[p] for p in barred])}"
        if "include_items" in named and not named["include_items"].any():
            yield "constraint: it holds none of include_items"

    def _thresholds(self) -> Iterator[str]:
        """Yield an objection for each bound on support, confidence, lift or value that is unmet."""
        question = self._question
        support, confidence, lift = map(self.measure, ("support", "confidence", "lift"))
        needed = question.least_count(self.baskets)
        if self.count < needed:
            if needed == question.min_count:
                below = " for min_count"
            elif question.support:
                below = f" ({_below(support, question.support)})"
            else:
                below = ""
            yield (
                f"support too low{below}: {self.count} of {self.baskets} baskets hold it,"
                f" {needed - self.count} short of the {needed} needed"
            )
        if confidence is not None and confidence < question.confidence:
            wanted = min_count(question.confidence, self.pre_count)
            yield (
                f"confidence too low ({_below(confidence, question.confidence)}):"
                f" it holds in {self.count} of the {self.pre_count} baskets with its left side,"
                f" {wanted - self.count} short of the {wanted} needed"
            )
        if lift is not None and lift < question.min_lift:
            yield f"lift too low for min_lift ({_below(lift, question.min_lift)})"
        if question.sums:
            yield from self._sums()

    def _chance(self) -> Iterator[str]:
        """Yield an objection that describes the first test of significance that the rule fails."""
        levels = self._question.rule_levels(self._baskets, len(self._names))
        if levels is None:
            return
        items, level = distinct_items(self._baskets), float(levels[-1])
        for what, (one, other, total) in self._tests():
            if not passes_fisher_test(self.count, one, other, total, level):
                p_value = _power_of_ten(log10_p_value(self.count, one, other, total))
                yield (
                    f"not significant: {what} has a p-value of {p_value}, and a rule of"
                    f" {len(self._names)} of the {items} items needs"
                    f" {_power_of_ten(level / math.log(10))}"
                )
                return

    def _tests(self) -> Iterator[tuple[str, list[int]]]:
        """Yield a description of each significance test of the rule, and three basket counts.

        They count the baskets with each of the two things that the test compares, and all the
        baskets that it covers.
        """
        yield "the left side against the right", [self.pre_count, self.post_count, self.baskets]
        for side, opposite, name in (
            (self._left, self._right, "right"),
            (self._right, self._left, "left"),
        ):
            for place in side if len(side) > 1 else ():
                rest = [each for each in side if each != place]
                what = (
                    f'"{self._names[place]}" against the {name} side, in the baskets with'
                    f" {listed([self._names[each] for each in rest])},"
                )
                yield what, self._count([side, [*rest, *opposite], rest])

    def _sums(self) -> Iterator[str]:
        """Yield an objection for each side whose total item value is unknown or out of bounds."""
        sums = self._question.sums
        assert sums
        for on_right, places, side, option in (
            (False, self._left, "left", "above max_lhs_value"),
            (True, self._right, "right", "below min_rhs_value"),
        ):
            bound = sums.min_right if on_right else sums.max_left
            values = [sums.values[self._codes[p]] for p in places]
            if bound is None:
                continue
            if unclear := [p for p, found in zip(places, values, strict=True) if len(found) != 1]:
                names = listed([self._names[place] for place in unclear])
                yield f"constraint: item_values has no single value for {names}"
                continue
            total = sum(Fraction(min(found)) for found in values)
            excess = total - Fraction(Decimal(str(bound)))
            is_out_of_bounds = excess < 0 if on_right else excess > 0
            if is_out_of_bounds:
                yield f"constraint: its {side} side is worth {float(total):.15g}, {option} {bound}"


def _power_of_ten(exponent: float) -> str:
    """Return 10 to this power with three digits, even if that is too small for a float."""
    return f"{Decimal(10) ** Decimal(exponent):.3g}"


def _below(value: float | None, least: float) -> str:
    """Return the text "value < least", with enough digits to tell the two numbers apart."""
    digits = next((n for n in range(3, 17) if f"{value:.{n}g}" != f"{least:.{n}g}"), 17)
    return f"{value:.{digits}g} < {least:.{max(digits, 6)}g}"
