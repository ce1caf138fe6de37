"""This kernel scores the items for one basket at a time, from an index of the rules.

core/apply/scores.py describes the index. For each basket, the kernel looks up the runs of rules
that might fit, goes through them in order, and keeps a score for each item that they offer.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._largest import kth_largest
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend, pop
from cython.cimports.pg_assoc.core.runtime._sorting import (
    NumberSet,
    Sorter,
    add_number,
    drain,
    open_set,
)
from cython.cimports.pg_assoc.core.runtime.pacing import paced

# `lead` is the entry with the largest weight so far, or -1 if no entry has offered the item.
# `held` says how many of the basket's items are this item or lie below it in the taxonomy.
# `drift` says how the score may have changed since an item of the basket was hidden.
Standing = cy.struct(
    score=cy.double,
    lead_weight=cy.double,
    lead=cy.int,
    held=cy.int,
    is_excluded=cy.bint,
    drift=cy.int,
)
NO_DRIFT = cy.declare(cy.int, 0)
DOWNWARDS = cy.declare(cy.int, 1)
ANY_WAY = cy.declare(cy.int, 2)

MISS = cy.declare(cy.int, 0)
HIT = cy.declare(cy.int, 1)
UNSETTLED = cy.declare(cy.int, 2)


@cy.final
@cy.cclass
class Scorer(Sorter):
    """A scorer lets one thread score the items that indexed rules offer to baskets.

    `slot_of_code` maps each code in the baskets to its slot, which is its number in the index.
    """

    left_starts: cy.const[cy.int][::1]
    left_slots: cy.const[cy.int][::1]
    key_starts: cy.const[cy.int][::1]
    runs_by_key: cy.const[cy.int][::1]
    entry_starts: cy.const[cy.int][::1]
    entry_slots: cy.const[cy.int][::1]
    entry_weights: cy.const[cy.double][::1]
    tiebreaks: cy.const[cy.double][::1]
    id_places: cy.const[cy.int][::1]
    entry_rules: cy.const[cy.int][::1]
    is_summed: cy.bint
    slot_of_code: cy.const[cy.int][::1]
    k: cy.int
    steps: cy.longlong
    standings: cy.pointer[Standing]
    found_runs: NumberSet
    # The runs that might fit the basket, rising, and the slots that have a score.
    runs: cy.p_int
    run_count: cy.int
    scored: cy.p_int
    scored_count: cy.int
    # These count the trials that offered the hidden item, and those that offered any item.
    hits: cy.longlong
    covered: cy.longlong

    def __init__(self, index: Any, slot_of_code: Any, meter: Meter) -> None:
        super().__init__(meter)
        self.left_starts, self.left_slots = index.left_sides.starts, index.left_sides.items
        self.key_starts, self.runs_by_key = index.runs_by_key.starts, index.runs_by_key.items
        self.entry_starts, self.entry_slots = index.entries.starts, index.entries.items
        self.entry_weights, self.entry_rules = index.entry_weights, index.entry_rules
        self.tiebreaks, self.id_places = index.rules.tiebreaks, index.rules.id_places
        self.is_summed = index.rules.is_summed
        self.slot_of_code = slot_of_code
        slots: cy.longlong = index.slots
        runs: cy.longlong = self.left_starts.shape[0] - 1
        self.standings = cy.cast(cy.pointer[Standing], self.stack.push(slots * cy.sizeof(Standing)))
        for slot in range(slots):
            self.standings[slot] = Standing(0, 0, -1, 0, False, NO_DRIFT)
        self.scored = cy.cast(cy.p_int, self.stack.push(4 * slots))
        self.runs = cy.cast(cy.p_int, self.stack.push(4 * runs))
        open_set(cy.address(self.found_runs), runs, self.stack)

    def offers(
        self,
        baskets: Any,
        first_run: cy.int,
        end_run: cy.int,
        k: cy.int,
        excluded: cy.const[cy.int][::1],
    ) -> Any:
        """Return each basket's best `k` offers, by basket and then best first.

        Each offer is a row that holds the basket, the rule, and the item's number in the index.
        """
        starts: cy.const[cy.int][::1] = baskets.starts
        codes: cy.const[cy.int][::1] = baskets.items
        found = Buffer(self.meter)
        self.k = k
        with cy.nogil:
            for place in range(excluded.shape[0]):
                self.standings[excluded[place]].is_excluded = True
            for basket in range(starts.shape[0] - 1):
                self.look_up(self.key_starts.shape[0] - 2, first_run, end_run)
                for place in range(starts[basket], starts[basket + 1]):
                    self.standings[self.slot_of_code[codes[place]]].held += 1
                    self.look_up(self.slot_of_code[codes[place]], first_run, end_run)
                self.run_count = drain(cy.address(self.found_runs), self.runs)
                self.score()
                self.append_best(basket, found)
                self.clear_scores()
                for place in range(starts[basket], starts[basket + 1]):
                    self.standings[self.slot_of_code[codes[place]]].held = 0
            for place in range(excluded.shape[0]):
                self.standings[excluded[place]].is_excluded = False
        return found.array(np.int32).reshape(-1, 3)

    def trials(
        self, baskets: Any, ancestors: Any, first_run: cy.int, end_run: cy.int, k: cy.int
    ) -> tuple[int, int]:
        """Backtest the rules by hiding each item of each basket in turn, and return two counts.

        The first is how often the hidden item was offered. The second is how often any item was.
        `ancestors` has a list for each item's code. A higher code is a customer, who is never
        hidden. A basket of fewer than two items is skipped.
        """
        starts: cy.const[cy.int][::1] = baskets.starts
        codes: cy.const[cy.int][::1] = baskets.items
        above_starts: cy.const[cy.int][::1] = ancestors.starts
        above: cy.const[cy.int][::1] = ancestors.items
        items: cy.int = above_starts.shape[0] - 1
        self.k = k
        self.hits, self.covered = 0, 0
        with cy.nogil:
            for basket in range(starts.shape[0] - 1):
                first, end = starts[basket], starts[basket + 1]
                size: cy.int = 0
                for place in range(first, end):
                    size += codes[place] < items
                if size < 2:
                    continue
                self.look_up(self.key_starts.shape[0] - 2, first_run, end_run)
                for place in range(first, end):
                    code = codes[place]
                    self.hold(code, 1, above_starts, above)
                    self.look_up(self.slot_of_code[code], first_run, end_run)
                    if code < items:
                        for edge in range(above_starts[code], above_starts[code + 1]):
                            self.look_up(self.slot_of_code[above[edge]], first_run, end_run)
                self.run_count = drain(cy.address(self.found_runs), self.runs)
                self.keep_fitting_runs()
                hidden = cy.cast(cy.p_int, self.stack.push(4 * cy.cast(cy.longlong, size)))
                count: cy.int = 0
                for place in range(first, end):
                    if codes[place] < items:
                        hidden[count] = codes[place]
                        count += 1
                unsettled = self.settle_trials(hidden, count, above_starts, above)
                self.score_trials(hidden, unsettled, above_starts, above)
                pop(self.stack, 1)
                for place in range(first, end):
                    self.hold(codes[place], -1, above_starts, above)
        return self.hits, self.covered

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def settle_trials(
        self,
        hidden: cy.p_int,
        count: cy.int,
        above_starts: cy.const[cy.int][::1],
        above: cy.const[cy.int][::1],
    ) -> cy.int:
        """Count the outcome of each backtest trial that the whole basket's scores already decide.

        A trial hides one of the items in `hidden`, and most trials are decided in this way. Move
        the codes of the other trials' items to the front of `hidden`, and return their number.
        """
        unsettled: cy.int = 0
        self.score()
        for number in range(count):
            code = hidden[number]
            self.hold(code, -1, above_starts, above)
            self.note_drifts()
            outcome = self.outcome_of(self.slot_of_code[code])
            self.clear_drifts()
            self.hold(code, 1, above_starts, above)
            if outcome == UNSETTLED:
                hidden[unsettled] = code
                unsettled += 1
            else:
                self.hits += outcome == HIT
                self.covered += 1
            self.steps = paced(self.meter, self.steps + self.scored_count)
        self.clear_scores()
        return unsettled

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def score_trials(
        self,
        hidden: cy.p_int,
        count: cy.int,
        above_starts: cy.const[cy.int][::1],
        above: cy.const[cy.int][::1],
    ) -> cy.int:
        """Score the basket anew without each item in `hidden`, and add to the backtest's counts.

        The counts are how often the hidden item was offered, and how often any item was.
        """
        for number in range(count):
            code = hidden[number]
            self.hold(code, -1, above_starts, above)
            self.score()
            self.hits += self.is_among_best(self.slot_of_code[code])
            self.covered += self.has_an_offer()
            self.clear_scores()
            self.hold(code, 1, above_starts, above)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def keep_fitting_runs(self) -> cy.void:
        """Drop the candidate rules whose left side the whole basket does not hold.

        Hiding one of the basket's items cannot make such a rule match.
        """
        kept: cy.int = 0
        for number in range(self.run_count):
            if self.fits(self.runs[number]):
                self.runs[kept] = self.runs[number]
                kept += 1
        self.run_count = kept

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def outcome_of(self, hidden: cy.int) -> cy.int:
        """Tell from the whole basket's scores whether the item `hidden` is offered once hidden.

        Return HIT if it is, MISS if it is not, and UNSETTLED if those scores cannot tell. HIT and
        MISS both also mean that the basket gets an offer.
        """
        own = self.standings + hidden
        if own.drift != NO_DRIFT:
            return UNSETTLED
        has_a_chance = self.may_be_offered(hidden)
        surely_ahead: cy.int = 0
        perhaps_ahead: cy.int = 0
        for place in range(self.scored_count):
            slot = self.scored[place]
            rival = self.standings + slot
            if has_a_chance and rival.score < own.score and rival.drift != ANY_WAY:
                continue
            if rival.drift != NO_DRIFT:
                perhaps_ahead += 1
            elif self.may_be_offered(slot) and (not has_a_chance or self.before(slot, hidden)):
                surely_ahead += 1
                if surely_ahead == self.k:
                    return MISS
        return HIT if has_a_chance and surely_ahead + perhaps_ahead < self.k else UNSETTLED

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def note_drifts(self) -> cy.void:
        """Mark each item whose score includes a rule that no longer matches the basket.

        The mark, `drift`, says whether the score can only fall or may move either way. Losing a
        weight that is not negative never raises a sum, however the sum is rounded.
        """
        for number in range(self.run_count):
            run = self.runs[number]
            if not self.fits(run):
                for entry in range(self.entry_starts[run], self.entry_starts[run + 1]):
                    standing = self.standings + self.entry_slots[entry]
                    drift = DOWNWARDS if self.entry_weights[entry] >= 0 else ANY_WAY
                    standing.drift = max(standing.drift, drift)
                self.steps += self.entry_starts[run + 1] - self.entry_starts[run]

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def clear_drifts(self) -> cy.void:
        for number in range(self.run_count):
            run = self.runs[number]
            if not self.fits(run):
                for entry in range(self.entry_starts[run], self.entry_starts[run + 1]):
                    self.standings[self.entry_slots[entry]].drift = NO_DRIFT

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def hold(
        self,
        code: cy.int,
        change: cy.int,
        above_starts: cy.const[cy.int][::1],
        above: cy.const[cy.int][::1],
    ) -> cy.void:
        """Put an item and its ancestors into the basket, or with a change of -1 take them out."""
        self.standings[self.slot_of_code[code]].held += change
        if code < above_starts.shape[0] - 1:
            for edge in range(above_starts[code], above_starts[code + 1]):
                self.standings[self.slot_of_code[above[edge]]].held += change

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def look_up(self, key: cy.int, first_run: cy.int, end_run: cy.int) -> cy.int:
        """Add the runs of rules that the index files under `key` to the basket's candidates.

        A run is a stretch of rules with the same left side. Only the runs from `first_run` up to
        `end_run` are added.
        """
        low, high = self.key_starts[key], self.key_starts[key + 1]
        while low < high:
            middle = low + (high - low) // 2
            if self.runs_by_key[middle] < first_run:
                low = middle + 1
            else:
                high = middle
        while low < self.key_starts[key + 1] and self.runs_by_key[low] < end_run:
            add_number(cy.address(self.found_runs), self.runs_by_key[low])
            low += 1
        self.steps = paced(self.meter, self.steps + low - high + 1)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def score(self) -> cy.int:
        """Score each item that is offered by a candidate rule whose left side the basket holds."""
        standings, scored = self.standings, self.scored
        count: cy.int = 0
        for number in range(self.run_count):
            run = self.runs[number]
            if not self.fits(run):
                continue
            first, end = self.entry_starts[run], self.entry_starts[run + 1]
            self.steps = paced(self.meter, self.steps + end - first)
            for entry in range(first, end):
                weight, standing = self.entry_weights[entry], standings + self.entry_slots[entry]
                if standing.lead < 0:
                    scored[count] = self.entry_slots[entry]
                    count += 1
                    standing.score, standing.lead_weight, standing.lead = weight, weight, entry
                    continue
                standing.score += weight
                if weight > standing.lead_weight or (
                    weight == standing.lead_weight and self.wins_tie(entry, standing.lead)
                ):
                    standing.lead_weight, standing.lead = weight, entry
        if not self.is_summed:
            for number in range(count):
                standings[scored[number]].score = standings[scored[number]].lead_weight
        self.scored_count = count
        self.steps = paced(self.meter, self.steps + self.run_count + self.found_runs.summary_words)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def wins_tie(self, entry: cy.int, rival: cy.int) -> cy.bint:
        """Return whether the rule behind `entry` beats the equally weighted rule behind `rival`.

        The rule with the larger tiebreak wins, and then the one whose id comes first.
        """
        one, other = self.entry_rules[entry], self.entry_rules[rival]
        if self.tiebreaks[one] != self.tiebreaks[other]:
            return self.tiebreaks[one] > self.tiebreaks[other]
        return self.id_places[one] < self.id_places[other]

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def fits(self, run: cy.int) -> cy.bint:
        place = self.left_starts[run]
        while place < self.left_starts[run + 1] and self.standings[self.left_slots[place]].held:
            place += 1
        self.steps += place - self.left_starts[run]
        return place == self.left_starts[run + 1]

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def clear_scores(self) -> cy.void:
        for place in range(self.scored_count):
            self.standings[self.scored[place]].lead = -1

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def may_be_offered(self, slot: cy.int) -> cy.bint:
        standing = self.standings + slot
        is_wanted = not (standing.held or standing.is_excluded)
        return is_wanted and standing.lead >= 0 and (standing.score > 0 or not self.is_summed)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        """Return whether the item `a` is offered before the item `b`.

        Items go by falling score, then by the tiebreak and the id of their heaviest rule, and last
        by their labels. The rules' ids count only where scores are not summed.
        """
        one, other = self.standings + a, self.standings + b
        if one.score != other.score:
            return one.score > other.score
        rule, rival = self.entry_rules[one.lead], self.entry_rules[other.lead]
        if self.tiebreaks[rule] != self.tiebreaks[rival]:
            return self.tiebreaks[rule] > self.tiebreaks[rival]
        if rule != rival and not self.is_summed:
            return self.id_places[rule] < self.id_places[rival]
        return a < b

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def append_best(self, basket: cy.int, found: Buffer) -> cy.int:
        """Append the basket's best k offers to `found`."""
        most: cy.longlong = self.scored_count
        scores = cy.cast(cy.p_double, self.stack.push(20 * most))
        slots = cy.cast(cy.p_int, scores + 2 * most)
        length: cy.int = 0
        for place in range(most):
            if self.may_be_offered(self.scored[place]):
                slots[length] = self.scored[place]
                scores[length] = self.standings[slots[length]].score
                length += 1
        if length > self.k:
            least = kth_largest(scores, length, self.k, scores + most)
            kept: cy.int = 0
            for place in range(length):
                if scores[place] >= least:
                    slots[kept] = slots[place]
                    kept += 1
            length = kept
        self.sort(slots, length)
        for place in range(min(length, self.k)):
            out = cy.cast(cy.p_int, extend(found, 12))
            out[0], out[2] = basket, slots[place]
            out[1] = self.entry_rules[self.standings[slots[place]].lead]
        pop(self.stack, 1)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def is_among_best(self, slot: cy.int) -> cy.bint:
        if not self.may_be_offered(slot):
            return False
        ahead: cy.int = 0
        for place in range(self.scored_count):
            rival = self.scored[place]
            if self.before(rival, slot) and self.may_be_offered(rival):
                ahead += 1
                if ahead == self.k:
                    return False
        return True

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def has_an_offer(self) -> cy.bint:
        place: cy.int = 0
        while place < self.scored_count and not self.may_be_offered(self.scored[place]):
            place += 1
        return place < self.scored_count
