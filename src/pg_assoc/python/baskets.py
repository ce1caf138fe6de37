"""This module holds `Baskets`, whose methods each run the workflow of one SQL function."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from os import PathLike
from typing import Literal, overload

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.analysis.gathering import gather
from pg_assoc.python.base_baskets import BaseBaskets
from pg_assoc.python.explaining import explainer
from pg_assoc.python.keywords import (
    Algorithm,
    Amount,
    ItemList,
    ItemPairs,
    Kind,
    Names,
    OrderBy,
    Span,
    given,
    public,
)
from pg_assoc.python.pages import delivered
from pg_assoc.python.result import Result
from pg_assoc.python.rules import Rules
from pg_assoc.report.inline import InlinePage
from pg_assoc.workflows.functions import (
    assoc_bundles,
    assoc_families,
    assoc_fit,
    assoc_itemsets,
    assoc_mine,
    assoc_next,
    assoc_preview,
    assoc_related,
    assoc_rule_list,
    assoc_rules,
    assoc_sequences,
    assoc_substitutes,
)
from pg_assoc.workflows.kept import KeptSource
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source


class Baskets(BaseBaskets):
    """A `Baskets` object holds baskets that were read once, and can be mined many times.

    `pg_assoc.baskets`, `pg_assoc.read` and `Database.baskets` each return one. If the baskets were
    read with `group_cols`, each method mines each group separately. A method's limits, such as
    `memory_limit`, default to those that the baskets were read with.

    Example:
        >>> pg_assoc.baskets([["tea", "jam"], ["tea"]])
        <baskets of 2 items>
    """

    @public
    def rules(
        self,
        support: float | None = None,
        confidence: float = 0.5,
        *,
        min_count: int | None = None,
        max_itemset_size: int | None = None,
        max_lhs_size: int | None = None,
        max_rhs_size: int | None = None,
        lhs_items: ItemList | None = None,
        rhs_items: ItemList | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        min_lift: float | None = None,
        significance: float | None = None,
        non_redundant: bool = False,
        top_k: int | None = None,
        order_by: OrderBy = "leverage",
        taxonomy: ItemPairs | None = None,
        item_values: ItemPairs | None = None,
        max_lhs_value: Amount | None = None,
        min_rhs_value: Amount | None = None,
        algorithm: Algorithm = "auto",
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Rules:
        """Find the association rules, as assoc_rules does.

        Args:
            support: The least share of baskets that hold all of a rule's items, such as 0.01. It
                may be None with `min_count` or `top_k`.
            confidence: The least share of the baskets with the left side that hold the right side
                too.
            min_count: The least number of baskets, in place of `support` or beside it.
            max_itemset_size: The most items in a rule.
            max_lhs_size: The most items on the left.
            max_rhs_size: The most items on the right.
            lhs_items: The only items that may be on the left.
            rhs_items: The only items that may be on the right.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            min_lift: The least lift.
            significance: Keep only the rules in which every item is more than chance. Give the
                risk that you accept of keeping any fluke, such as 0.05.
            non_redundant: Drop a rule if a shorter left side predicts as well.
            top_k: Keep only this many of the best rules, best first.
            order_by: The measure that makes a rule one of the best.
            taxonomy: Each item's parent, as a mapping, pairs, a frame or a table's name. An item's
                ancestors join its basket.
            item_values: Each item's value, such as its price, in any form that `taxonomy` takes.
            max_lhs_value: The most that the left side's values may add up to.
            min_rhs_value: The least that the right side's values may add up to.
            algorithm: How to search. Every algorithm gives the same result.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> baskets.rules(0.5, 0.9)
            ruleid  pre  post  count  support  confidence  lift   conviction
            1       jam  tea   2      0.5      1           1.333  inf
            1 rule
        """
        asked = self._asked(assoc_mine.FUNCTION, given(locals()))
        source = KeptSource(self._kept, asked.options, asked.budget)
        found = assoc_rules.mine(source, asked.options, asked.record, asked.budget)
        return Rules(found, self._groups, asked.limits, explainer(found, self), asked.names)

    mine = rules

    @public
    def fit(
        self,
        *,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Rules:
        """Fit a recommender, as assoc_fit does. It needs no threshold, and answers every basket.

        The rules have two more columns, weight and customer. If the baskets were read with a
        `customer_col`, the rules also hold what each customer usually buys.

        Args:
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: The most rules. To stay within it, each customer gets fewer.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"]] * 20 + [["egg"]] * 30)
            >>> baskets.fit().recommend(["tea"]).item.tolist()
            ['jam', 'egg']
        """
        asked = self._asked(assoc_fit.FUNCTION, given(locals()))
        if self._groups.names:
            raise BadArgument(
                "fit takes no groups, and these baskets were read with group_cols",
                "Read them without it, or read one group's rows.",
            )
        source = KeptSource(self._kept, asked.options, asked.budget)
        found = assoc_fit.fit(source, asked.options, asked.record, asked.budget)
        return Rules(found, self._groups, asked.limits, names=asked.names)

    @public
    def itemsets(
        self,
        support: float | None = None,
        *,
        kind: Kind = "frequent",
        min_count: int | None = None,
        max_itemset_size: int | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        taxonomy: ItemPairs | None = None,
        algorithm: Algorithm = "auto",
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find the sets of items that are often bought together, as assoc_itemsets does.

        Args:
            support: The least share of baskets that hold the set. It may be None with `min_count`.
            kind: Which sets to keep. "frequent" keeps them all. "closed" keeps a set if no superset
                has the same count. "maximal" keeps a set if no superset is frequent.
            min_count: The least number of baskets, in place of `support` or beside it.
            max_itemset_size: The most items in a set.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            taxonomy: Each item's parent, as a mapping, pairs, a frame or a table's name. An item's
                ancestors join its basket.
            algorithm: How to search. Every algorithm gives the same result.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> [row.items for row in baskets.itemsets(0.5, kind="maximal")]
            [['jam', 'tea']]
        """
        return self._answer(
            self._asked(assoc_itemsets.FUNCTION, given(locals())), assoc_itemsets.run
        )

    @public
    def preview(
        self,
        confidence: float = 0.5,
        *,
        time_budget: float | timedelta = 5,
        max_itemset_size: int | None = None,
        max_lhs_size: int | None = None,
        max_rhs_size: int | None = None,
        lhs_items: ItemList | None = None,
        rhs_items: ItemList | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        min_lift: float | None = None,
        significance: float | None = None,
        non_redundant: bool = False,
        taxonomy: ItemPairs | None = None,
        item_values: ItemPairs | None = None,
        max_lhs_value: Amount | None = None,
        min_rhs_value: Amount | None = None,
        algorithm: Algorithm = "auto",
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Count the rules that each support would give, as assoc_preview does.

        Use it to choose a support. It goes from high supports to low ones, until its time is up.

        Args:
            confidence: The least share of the baskets with the left side that hold the right side
                too.
            time_budget: How many seconds to search for. The time is divided among the groups.
            max_itemset_size: The most items in a rule.
            max_lhs_size: The most items on the left.
            max_rhs_size: The most items on the right.
            lhs_items: The only items that may be on the left.
            rhs_items: The only items that may be on the right.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            min_lift: The least lift.
            significance: Keep only the rules in which every item is more than chance. Give the
                risk that you accept of keeping any fluke, such as 0.05.
            non_redundant: Drop a rule if a shorter left side predicts as well.
            taxonomy: Each item's parent, as a mapping, pairs, a frame or a table's name. An item's
                ancestors join its basket.
            item_values: Each item's value, such as its price, in any form that `taxonomy` takes.
            max_lhs_value: The most that the left side's values may add up to.
            min_rhs_value: The least that the right side's values may add up to.
            algorithm: How to search. Every algorithm gives the same result.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> baskets.preview(0.5)[0]
            Row(support=0.5, min_count=2, itemsets=3, rules=2)
        """
        asked = self._asked(assoc_preview.FUNCTION, given(locals()))

        def run(source: Source, options: Options, budget: Budget) -> Iterable[Batch]:
            share = options["time_budget"] / len(self._kept.group_values)
            return assoc_preview.run(source, {**options, "time_budget": share}, budget)

        return self._answer(asked, run)

    @public
    def related(
        self,
        k: int = 5,
        *,
        min_count: int = 2,
        order_by: Literal["confidence", "lift", "leverage", "cosine", "surprise"] = "confidence",
        lhs_items: ItemList | None = None,
        rhs_items: ItemList | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find what is bought together with each item, as assoc_related does.

        Args:
            k: The most partners for an item.
            min_count: The least number of baskets in which the two meet.
            order_by: The measure that makes a partner one of the best. "surprise" allows for
                the sizes of the baskets, and for habits if they were read with a `customer_col`.
            lhs_items: The only items to find partners for.
            rhs_items: The only items that may be partners.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> [(row.item, row.related) for row in baskets.related(1)]
            [('jam', 'tea'), ('tea', 'jam')]
        """
        asked = self._asked(assoc_related.FUNCTION, given(locals()))
        read_input = partial(assoc_related.read_input, asked.options)
        return self._answer(asked, assoc_related.run, read_input)

    @public
    def families(
        self,
        k: int = 20,
        *,
        significance: float = 0.05,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find the strongest groups of items that sell together, as assoc_families does.

        It needs no threshold, and no item is in two families. It allows for the sizes of the
        baskets. If they were read with a `customer_col`, it allows for one customer's habits too.

        Args:
            k: The most families.
            significance: The risk that you accept of linking any two items by a fluke.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["gin", "tonic"]] * 20 + [["tea", "jam"]] * 80)
            >>> [(row.items, row.count, row.expected) for row in baskets.families()]
            [(['gin', 'tonic'], 20, 4.0)]
        """
        asked = self._asked(assoc_families.FUNCTION, given(locals()))
        return self._answer(asked, assoc_families.run, assoc_families.read_input)

    @public
    def substitutes(
        self,
        *,
        taxonomy: ItemPairs | None = None,
        min_expected: float = 5,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find item pairs bought together less often than by chance, as assoc_substitutes does.

        Args:
            taxonomy: Each item's parent, as a mapping, pairs, a frame or a table's name. Only items
                with the same parent are then compared.
            min_expected: The least number of baskets in which chance would bring a pair together.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea"], ["coffee"]] * 10)
            >>> [(row.item, row.other, row.expected) for row in baskets.substitutes()]
            [('coffee', 'tea', 5.0)]
        """
        asked = self._asked(assoc_substitutes.FUNCTION, given(locals()))
        return self._answer(asked, assoc_substitutes.run, assoc_substitutes.read_input)

    @public
    def rule_list(
        self,
        support: float | None = None,
        confidence: float = 0.5,
        targets: ItemList | None = None,
        *,
        max_length: int = 20,
        max_lhs_size: int = 4,
        min_count: int | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Rules:
        """Choose a few rules that predict a basket's target, as assoc_rule_list does.

        `Rules.predict` tries them in order. The last has an empty left side, and so fits any
        basket.

        Args:
            support: The least share of baskets that hold all of a rule's items. It may be None with
                `min_count`.
            confidence: The least share of the baskets with the left side that hold the right side
                too.
            targets: The items to tell apart, of which each basket holds exactly one. They are
                required.
            max_length: The most rules in the list.
            max_lhs_size: The most items on the left.
            min_count: The least number of baskets, in place of `support` or beside it.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["rain", "stay"]] * 3 + [["sun", "go"]] * 4)
            >>> [(rule.pre, rule.post) for rule in baskets.rule_list(0.1, 0.8, ["stay", "go"])]
            [(['sun'], ['go']), ([], ['stay'])]
        """
        asked = self._asked(assoc_rule_list.FUNCTION, given(locals()))
        by_group = self._of_each_group(asked, assoc_rule_list.run, list)
        batches = [(number, batch) for number, own in by_group for batch in own]
        found = RuleSet.of_batches(batches, self._kept.group_values, asked.budget)
        return Rules(
            replace(found, record=asked.record), self._groups, asked.limits, names=asked.names
        )

    @public
    def sequences(
        self,
        support: float | None = None,
        *,
        max_length: int | None = None,
        max_gap: Span | None = None,
        min_count: int | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find the frequent sequences of purchases over time, as assoc_sequences does.

        Read the baskets with a `time_col`. Their `customer_col` names the sequence if they have
        one, and otherwise `tid` does.

        Args:
            support: The least share of sequences, such as 0.01. It may be None with `min_count`.
            max_length: The most items in a pattern.
            max_gap: The longest time from an event to the next: a number, a timedelta, or text such
                as "90 days".
            min_count: The least number of sequences, in place of `support` or beside it.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> rows = {"customer": [1, 1, 2, 2], "day": [1, 5, 2, 3], "item": ["pen", "ink"] * 2}
            >>> visits = pg_assoc.baskets(rows, "customer", "item", time_col="day")
            >>> [row.events for row in visits.sequences(1)]
            [[['ink']], [['pen']], [['pen'], ['ink']]]
        """
        return self._answer(
            self._asked(assoc_sequences.FUNCTION, given(locals())), assoc_sequences.run
        )

    @public
    def next(
        self,
        support: float | None = None,
        confidence: float = 0.5,
        *,
        within: Span | None = None,
        significance: float | None = None,
        max_lhs_size: int | None = None,
        max_rhs_size: int | None = None,
        min_count: int | None = None,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find rules that say what customers buy later, as assoc_next does.

        Read the baskets with a `time_col`. Their `customer_col` names the sequence if they have
        one, and otherwise `tid` does.

        Args:
            support: The least share of sequences, such as 0.01. It may be None with `min_count`.
            confidence: The least share of the sequences with the earlier items that go on to the
                later ones.
            within: The longest time that a rule may span: a number, a timedelta, or text such as
                "90 days". With it, `lift` compares a rule with its reverse.
            significance: Keep only the rules that are more common than their reverse, beyond
                chance. Give the risk that you accept of keeping any fluke, such as 0.05.
            max_lhs_size: The most earlier items.
            max_rhs_size: The most later items.
            min_count: The least number of sequences, in place of `support` or beside it.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> rows = {"customer": [1, 1, 2, 2], "day": [1, 5, 2, 3], "item": ["pen", "ink"] * 2}
            >>> visits = pg_assoc.baskets(rows, "customer", "item", time_col="day")
            >>> [(row.earlier, row.later, row.count) for row in visits.next(0.5, within=2)]
            [(['pen'], ['ink'], 1)]
        """
        return self._answer(self._asked(assoc_next.FUNCTION, given(locals())), assoc_next.run)

    @public
    def bundles(
        self,
        top_k: int | None = None,
        *,
        min_value: Amount | None = None,
        min_itemset_size: int = 2,
        max_itemset_size: int = 4,
        min_count: int = 1,
        include_items: ItemList | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Find the sets of items that earn the most together, as assoc_bundles does.

        Read the baskets with a `value_col`.

        Args:
            top_k: Keep only this many of the best bundles. Without `min_value`, None keeps ten.
            min_value: The least that a bundle earns.
            min_itemset_size: The fewest items in a bundle.
            max_itemset_size: The most items in a bundle.
            min_count: The least number of baskets that hold a bundle.
            include_items: Keep only what holds at least one of these items.
            exclude_items: Leave these items out.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> rows = {"order": [1, 1, 2], "item": ["tea", "pot", "tea"], "paid": [3, 20, 3]}
            >>> pg_assoc.baskets(rows, "order", "item", value_col="paid").bundles(1)[0]
            Row(items=['pot', 'tea'], count=1, value=Decimal('23'))
        """
        return self._answer(self._asked(assoc_bundles.FUNCTION, given(locals())), assoc_bundles.run)

    @overload
    def analyze(
        self,
        path: None = None,
        names: Names | None = None,
        title: str | None = None,
        *,
        taxonomy: ItemPairs | None = None,
        exclude_items: ItemList | None = None,
    ) -> InlinePage: ...

    @overload
    def analyze(
        self,
        path: str | PathLike[str],
        names: Names | None = None,
        title: str | None = None,
        *,
        taxonomy: ItemPairs | None = None,
        exclude_items: ItemList | None = None,
    ) -> str: ...

    @public
    def analyze(
        self,
        path: str | PathLike[str] | None = None,
        names: Names | None = None,
        title: str | None = None,
        *,
        taxonomy: ItemPairs | None = None,
        exclude_items: ItemList | None = None,
    ) -> InlinePage | str:
        """Make one offline HTML page of answers, as `pg-assoc analyze` does. It takes no threshold.

        The page answers more if the baskets were read with a `customer_col`, a `time_col` and a
        `value_col`. With a path, this writes the page and returns a summary of it. Without one, it
        returns the page for a notebook to show.

        Args:
            path: The HTML file to write.
            names: A mapping from items to names, or a frame or file with those two columns.
            title: The page's heading.
            taxonomy: Each item's parent, as a mapping, pairs, a frame or a table's name. Only items
                with the same parent can be bought instead of each other.
            exclude_items: Leave these items out of every answer, such as postage.

        Example:
            >>> baskets = pg_assoc.baskets([["gin", "tonic"]] * 20 + [["tea", "jam"]] * 80)
            >>> baskets.analyze("shop.html")
            '100 baskets of 4 products. Found 1 family of products that sell together.'
        """
        from pg_assoc.report.analysis_page import findings, render_analysis

        answers = gather(self, names, title, taxonomy, exclude_items)
        return delivered(render_analysis(answers), findings(answers), path)
