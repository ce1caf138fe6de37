"""This module holds `Rules`, whose methods apply, test, explain and report on mined rules."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, Self, overload

import numpy as np
import pyarrow as pa

from pg_assoc.core.apply.significance import log10_p_values
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Floats
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import results
from pg_assoc.python import arguments
from pg_assoc.python.base_baskets import BaseBaskets, require_baskets
from pg_assoc.python.base_rules import BaseRules
from pg_assoc.python.keywords import (
    ColumnName,
    ColumnNames,
    ItemList,
    ItemPairs,
    OrderBy,
    given,
    public,
)
from pg_assoc.python.pages import delivered
from pg_assoc.python.result import Result
from pg_assoc.python.serving import Server
from pg_assoc.report.content import DEFAULT_LIMIT, Content
from pg_assoc.report.inline import InlinePage
from pg_assoc.report.wording import summary
from pg_assoc.workflows import ranking
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import (
    assoc_backtest,
    assoc_compare,
    assoc_evaluate,
    assoc_explain,
    assoc_predict,
    assoc_recommend,
    assoc_recommend_all,
)
from pg_assoc.workflows.kept import KeptSource
from pg_assoc.workflows.merit import RANKING
from pg_assoc.workflows.options import OPTIONS
from pg_assoc.workflows.rules import COUNTED, MEASURES, RuleSet

# A p-value whose base-10 logarithm is below this is returned as 0, to match assoc_p_value.
_LEAST_LOG_P = -307


class Rules(BaseRules):
    """`Rules` is a table of association rules that can be applied, tested and reported on.

    The columns are any group columns, and then ruleid, pre, post, count, support, confidence, lift
    and conviction. A selection of rows, such as `rules[rules.lift > 2]`, is a `Rules` too.

    Example:
        >>> rules = pg_assoc.baskets([["tea", "jam"], ["tea"]]).rules(0.5)
        >>> [(rule.pre, rule.post) for rule in rules[rules.confidence > 0.9]]
        [(['jam'], ['tea'])]
    """

    @public
    def recommend(
        self,
        basket: ItemList,
        *,
        k: int = 5,
        taxonomy: ItemPairs | None = None,
        customer: Any = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Return the items to offer one basket, best first, as assoc_recommend does.

        Args:
            basket: The items that are in the basket already.
            k: The most items to offer a basket.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            customer: Whose basket it is, if the rules were fitted with customers.
            exclude_items: Never offer these items, such as what is out of stock.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.recommend(["jam"]).item.tolist()
            ['tea']
        """
        _, options, budget = self._asked(assoc_recommend.FUNCTION, given(locals()), RANKING)
        return self._server.answer(options, budget)

    @cached_property
    def _server(self) -> Server:
        self._groups.only_group(self._rule_set, "recommend")
        return Server(self._compact, self._names, self._limits.unbounded())

    @public
    def recommend_all(
        self,
        baskets: BaseBaskets,
        *,
        k: int = 5,
        taxonomy: ItemPairs | None = None,
        exclude_items: ItemList | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Return the items to offer each of the baskets, as assoc_recommend_all does.

        Args:
            baskets: The baskets to apply the rules to.
            k: The most items to offer a basket.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            exclude_items: Never offer these items, such as what is out of stock.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> carts = pg_assoc.baskets({"Ann": ["jam"], "Bo": ["egg"]})
            >>> [(row.tid, row.item) for row in rules.recommend_all(carts)]
            [('Ann', 'tea')]
        """
        return self._applied(assoc_recommend_all, given(locals()), RANKING)

    @public
    def evaluate(
        self,
        baskets: BaseBaskets,
        *,
        strata_cols: ColumnNames | None = None,
        taxonomy: ItemPairs | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Count each rule again on other baskets and test it, as assoc_evaluate does.

        Args:
            baskets: Baskets that the rules were not mined from.
            strata_cols: The columns to hold equal, such as the month. Read the baskets with these
                as their last `group_cols`.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> later = pg_assoc.baskets([["tea", "jam"], ["jam"]])
            >>> rules.evaluate(later).confidence.tolist()
            [0.5]
        """
        options = given(locals()) | {"strata_cols": arguments.names(strata_cols)}
        return self._applied(assoc_evaluate, options)

    @public
    def compare(
        self,
        baskets: BaseBaskets,
        group_col: ColumnName | None = None,
        *,
        test: Literal["confidence", "association"] = "confidence",
        taxonomy: ItemPairs | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Test whether each rule holds differently in each group, as assoc_compare does.

        Args:
            baskets: Baskets that were read with the column to compare by as their `group_cols`.
            group_col: That column's name, if you want it checked.
            test: What must differ. "confidence" also finds a right side that only sells more in a
                group. "association" asks whether the two sides are more or less tied there.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rows = {"items": [["jam", "tea"], ["jam"]], "shop": ["East", "West"]}
            >>> by_shop = pg_assoc.baskets(rows, item="items", group_cols="shop")
            >>> [(row.group_value, row.confidence) for row in rules.compare(by_shop)]
            [('East', 1.0), ('West', 0.0)]
        """
        options = given(locals())
        groups = require_baskets(baskets)._groups
        if len(groups.names) != 1 or not groups.are_named(
            arguments.names(group_col) or groups.names
        ):
            raise BadArgument(
                f"the baskets are grouped by {listed(groups.names) or 'nothing'}",
                "Read them with the one column to compare by as group_cols.",
            )
        return self._applied(assoc_compare, options | {"group_col": groups.names[0]})

    @public
    def backtest(
        self,
        baskets: BaseBaskets,
        *,
        k: int = 5,
        taxonomy: ItemPairs | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Count how often the rules recommend an item hidden from a basket, as assoc_backtest does.

        Args:
            baskets: Baskets that the rules were not mined from.
            k: The most items to offer a basket.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.backtest(pg_assoc.baskets([["tea", "jam"]]))[0].hit_rate
            0.5
        """
        return self._applied(assoc_backtest, given(locals()), RANKING)

    @public
    def predict(
        self,
        baskets: BaseBaskets,
        *,
        taxonomy: ItemPairs | None = None,
        memory_limit: str | None = None,
        max_rules: int | None = None,
        threads: int | None = None,
        verbose: bool = False,
    ) -> Result:
        """Predict an item for each basket from the first rule that fits, as assoc_predict does.

        Args:
            baskets: The baskets to apply the rules to.
            taxonomy: A taxonomy to use in place of the one that the rules remember.
            memory_limit: The most memory to use, such as "512MB".
            max_rules: Refuse a result with more rows than this.
            threads: The most threads to use.
            verbose: Print each step.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.predict(pg_assoc.baskets([["jam"], ["egg"]])).prediction.tolist()
            ['tea', None]
        """
        return self._applied(assoc_predict, given(locals()))

    @public
    def explain(
        self, pre: ItemList, post: ItemList, baskets: BaseBaskets | str | None = None
    ) -> Result:
        """Say why a given rule is or is not among the mined rules, as assoc_explain does.

        Args:
            pre: The rule's left side.
            post: The rule's right side.
            baskets: The input that the rules were mined from, if they no longer hold it. Pass the
                baskets for pickled or loaded rules. Pass the query's text for rules in a database
                that were mined from a query.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.explain(["tea"], ["jam"])[0].reason[:32]
            'confidence too low (0.667 < 0.9)'
        """
        function = assoc_explain.FUNCTION
        _, options, budget = self._asked(function, {"pre": pre, "post": post})
        batches = self._explain(self._rule_set, self._groups, baskets, options, budget)
        return self._result(function, batches)

    def measures(self) -> Result:
        """Return each rule's id and its further measures, as assoc_measures gives them.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.measures()[0].leverage
            0.125
        """
        columns = {"ruleid": self._rule_set.ids, **self._rule_set.counts().correlations()}
        return Result(pa.table({name: results.numbers(each) for name, each in columns.items()}))

    def p_value(self) -> Floats:
        """Return each rule's p-value, by Fisher's one-sided test against independent sides.

        It does not allow for the many rules that were tried. `evaluate` on other baskets does.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.p_value().round(3).tolist()
            [0.5]
        """
        logs = self.log_p_value()
        return np.where(logs < _LEAST_LOG_P, 0, 10 ** logs.clip(_LEAST_LOG_P))

    def log_p_value(self) -> Floats:
        """Return the base-10 logarithm of each rule's p-value, which cannot underflow to 0.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.log_p_value().round(3).tolist()
            [-0.301]
        """
        return log10_p_values(self._rule_set.counts(), self._limits.unbounded())

    @public
    def best(self, k: int, order_by: OrderBy = "leverage") -> Self:
        """Return the best rules of each group. Ties are broken as `top_k` breaks them.

        Args:
            k: How many rules to take from each group.
            order_by: The measure that makes a rule one of the best.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> baskets.rules(0.5, 0.5).best(1, "confidence")[0].pre
            ['jam']
        """
        self._rule_set.require(COUNTED)
        order = _measure(order_by)
        most = _positive("k", k)
        budget = self._limits.unbounded()
        rules = self._rule_set.for_everyone(budget)
        return self._with(rules.take(ranking.best_first(rules, order, most, budget), budget))

    @overload
    def report(
        self, path: None = None, limit: int = ..., order_by: OrderBy = ..., title: str | None = None
    ) -> InlinePage: ...

    @overload
    def report(
        self,
        path: str | PathLike[str],
        limit: int = ...,
        order_by: OrderBy = ...,
        title: str | None = None,
    ) -> str: ...

    @public
    def report(
        self,
        path: str | PathLike[str] | None = None,
        limit: int = DEFAULT_LIMIT,
        order_by: OrderBy = "leverage",
        title: str | None = None,
    ) -> InlinePage | str:
        """Make an offline HTML page for exploring the rules, as `pg-assoc report` does.

        With a path, it writes the page and returns a sentence on the rules shown. Without one, it
        returns the page for a notebook to show.

        Args:
            path: The HTML file to write.
            limit: The most rules to show for each group.
            order_by: The measure that makes a rule one of the best.
            title: The page's heading.

        Example:
            >>> baskets = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]])
            >>> rules = baskets.rules(0.5, 0.9)
            >>> rules.report("rules.html")
            'Showing 1 rule; none left out.'
        """
        from pg_assoc.report.page import render

        self._rule_set.require(MEASURES)
        order = _measure(order_by)
        most = _positive("limit", limit)
        budget = self._limits.unbounded()
        rules = self._shown.for_everyone(budget).with_record(
            name="rules" if path is None else Path(path).stem
        )
        best = ranking.shortlists(rules, order, most, budget)
        content = Content(rules.record, self._groups.names, best, order, title)
        return delivered(render(content), summary(content), path)

    def _asked(
        self, function: Function, options: dict[str, Any], measures: Sequence[str] = ()
    ) -> tuple[RuleSet, dict[str, Any], Budget]:
        """Check a method's options, and return the rules to apply, the options and a budget.

        Raise if the rules lack any of the `measures`.
        """
        self._rule_set.require(measures)
        budget = self._limits.taken_from(options).budget()
        budget.remedies = "Apply fewer rules at a time"
        rules, checked = self._compact, arguments.checked(function, options)
        for name in checked.keys() & {"basket", "pre", "post", "exclude_items"}:
            checked[name] = checked[name] and self._labels_of(checked[name])
        if checked.get("taxonomy") is None:
            return rules, checked | {"taxonomy": rules.record.taxonomy}, budget
        return rules.with_record(is_taxonomy_given=True), checked, budget

    def _applied(
        self, workflow: ModuleType, options: dict[str, Any], measures: Sequence[str] = ()
    ) -> Result:
        """Run a workflow that applies these rules to the baskets in `options["baskets"]`."""
        baskets = require_baskets(options.pop("baskets"))
        strata = options.get("strata_cols", ())
        is_pooled = "group_col" not in options and self._groups.pools(baskets._groups, strata)
        rules, checked, budget = self._asked(workflow.FUNCTION, options, measures)
        if not (baskets._kept.customers and "customer_col" in workflow.FUNCTION.arguments):
            rules = rules.for_everyone(budget)
        source = KeptSource(baskets._kept, checked, budget, is_pooled, rules.record.item_type)
        return self._result(workflow.FUNCTION, workflow.run(rules, source, checked, budget))


def _positive(name: str, number: Any) -> int:
    option = OPTIONS["k"]._replace(name=name, help="how many rules to take")
    return int(option.checked(number or 0))


def _measure(order_by: str) -> str:
    return str(OPTIONS["order_by"].checked(order_by))
