"""Rules as a Python caller sees them, and what can be done with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pg_assoc.api import (
    assoc_backtest,
    assoc_compare,
    assoc_evaluate,
    assoc_explain,
    assoc_predict,
    assoc_recommend,
    assoc_recommend_all,
)
from pg_assoc.api.applying import RANKING, RulesToApply
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.declaration import Function
from pg_assoc.api.kept import KeptInput, KeptSource
from pg_assoc.api.options import OPTIONS
from pg_assoc.api.results import Batch
from pg_assoc.core.apply.significance import log10_p_values
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Floats, Ints
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import results
from pg_assoc.frames.replacing import replacing
from pg_assoc.frames.tables import folded
from pg_assoc.python import arguments
from pg_assoc.python.limits import Limits
from pg_assoc.python.origin import Call, Origin
from pg_assoc.python.result import Result
from pg_assoc.report.chosen import DEFAULT_LIMIT, Subject
from pg_assoc.report.in_memory import best_first, best_rules
from pg_assoc.report.wording import summary

if TYPE_CHECKING:
    from pg_assoc.python.baskets import Baskets

# Below this, assoc_p_value gives 0.
_LEAST_LOG_P = -307


class Rules(Result):
    """The group columns, then ruleid, pre, post, count, support, confidence, lift and conviction.

    Mined rules stay nodes of their tree until their items are asked for.
    """

    _noun = "rule"

    def __init__(
        self,
        rules: FoundRules | RulesToApply,
        call: Call | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._rules, self.call, self._limits = rules, call or Call(Origin()), limits or Limits()

    def recommend(self, basket: Iterable[Any], **options: Any) -> Result:
        """What assoc_recommend would offer these items."""
        function = assoc_recommend.FUNCTION
        checked, budget = self._asked(function, {"basket": basket, **options}, RANKING)
        self.only_group("recommend")
        given, taxonomy, items = self._applicable, checked["taxonomy"] or [], checked["basket"]
        names = [*names_given({}, taxonomy, ()), *items]
        aliases = self.call.origin.item_type.aliases(given.rules.labels, names, budget)
        given.taxonomy.check(taxonomy, aliases, budget)
        whole = assoc_recommend.whole_basket(items, taxonomy, aliases, budget)
        matching = np.flatnonzero(given.rules.sides_within(whole, budget)[given.rules.pre])
        given = given.take(matching.astype(np.int32), budget)
        return self._result(function, assoc_recommend.run(given, whole, checked, budget))

    def recommend_all(self, baskets: "Baskets", **options: Any) -> Result:
        """What assoc_recommend_all would offer each of the baskets."""
        return self._applied(assoc_recommend_all, baskets, options, RANKING)

    def evaluate(self, baskets: "Baskets", **options: Any) -> Result:
        """Recounts and tests each rule on other baskets, as assoc_evaluate does.

        Any `strata_cols` must be the last of the group_cols that the baskets were read with.
        """
        options["strata_cols"] = arguments.names(options.get("strata_cols"))
        return self._applied(assoc_evaluate, baskets, options, ())

    def compare(self, baskets: "Baskets", group_col: Any = None, **options: Any) -> Result:
        """As assoc_compare does, between the groups of baskets read with one of group_cols."""
        theirs = _kept(baskets).group_cols
        if len(theirs) != 1 or not _are_named(theirs, arguments.names(group_col) or theirs):
            raise BadArgument(
                f"the baskets are grouped by {listed(theirs) or 'nothing'}",
                "Read them with the one column to compare by as group_cols.",
            )
        options["group_col"] = theirs[0]
        return self._applied(assoc_compare, baskets, options, ())

    def backtest(self, baskets: "Baskets", **options: Any) -> Result:
        """How often a hidden item of the baskets is offered, as assoc_backtest counts."""
        return self._applied(assoc_backtest, baskets, options, RANKING)

    def predict(self, baskets: "Baskets", **options: Any) -> Result:
        """The first rule that fits each of the baskets, as assoc_predict finds it."""
        return self._applied(assoc_predict, baskets, options, ())

    def explain(
        self, pre: Iterable[Any], post: Iterable[Any], baskets: "Baskets | str | None" = None
    ) -> Result:
        """Why this rule is or is not here, as assoc_explain says.

        Pickled rules need their `baskets` again, and stored ones that came from a query its text.
        """
        function = assoc_explain.FUNCTION
        checked, budget = self._asked(function, {"pre": pre, "post": post}, ())
        return self._result(function, self.call.explain(self, baskets, checked, budget))

    def measures(self) -> Result:
        """For each rule, its id and the columns of assoc_measures."""
        columns = {"ruleid": self.given.ids, **self._counts().correlations()}
        return Result(pa.table({name: results.numbers(each) for name, each in columns.items()}))

    def log_p_value(self) -> Floats:
        return log10_p_values(self._counts(), self._limits.unbounded())

    def p_value(self) -> Floats:
        logs = self.log_p_value()
        return np.where(logs < _LEAST_LOG_P, 0, 10 ** logs.clip(_LEAST_LOG_P))

    def best(self, k: int, order_by: str = "leverage") -> Self:
        """The k best of each group, as the report ranks them."""
        self.require(("count", "support", *RANKING))
        return self._take(
            best_first(self.given, order_by, _positive("k", k), self._limits.unbounded())
        )

    def report(
        self,
        path: str | PathLike[str],
        limit: int = DEFAULT_LIMIT,
        order_by: str = "leverage",
        title: str | None = None,
    ) -> str:
        """Writes the page of `pg-assoc report`, and returns what it says of the rules shown."""
        from pg_assoc.report.page import render

        self.require(("count", "support", *RANKING, "conviction"))
        call, budget = self.call, self._limits.unbounded()
        described = frozenset(call.categories), call.mined_on, call.arguments
        subject = Subject(Path(path).stem, self._group_cols, title, *described)
        groups = best_rules(self.given, subject, order_by, _positive("limit", limit), budget)
        with replacing(Path(path)) as draft:
            draft.write_text(render(subject, groups, order_by), "utf-8")
        return summary(subject, groups, order_by)

    @property
    def columns(self) -> list[str]:
        return [*self._group_cols, "ruleid", "pre", "post", *self._measures]

    def __len__(self) -> int:
        return len(self._rules)

    def __reduce__(self) -> tuple[Any, ...]:
        limits = Limits(*(getattr(self._limits, name) for name in Limits.__match_args__))
        return Rules, (self._take(np.arange(len(self), dtype=np.int32)).given, self.call, limits)

    def to_arrow(self) -> pa.Table:
        return self._as_table(as_views=False)

    @cached_property
    def given(self) -> RulesToApply:
        if isinstance(self._rules, RulesToApply):
            return self._rules
        groups = self.call.origin.group_values
        return RulesToApply.of_found(self._rules, self._measures, groups, self._limits.unbounded())

    def only_group(self, method: str) -> int:
        """The number of the one group that these rules are of."""
        present = np.flatnonzero(np.bincount(self.given.group_of_rule))
        if len(present) > 1 or (self._group_cols and not len(present) and method == "explain"):
            raise BadArgument(
                f"these are the rules of {len(present)} groups, and {method} takes one group",
                f"Choose its rules first: rules[rules[{self._group_cols[0]!r}] == ...].",
            )
        return int(present.max(initial=0))

    def pools(self, baskets: "Baskets", strata_cols: Sequence[Any] = ()) -> bool:
        """Whether these rules meet the baskets of all groups alike, having none of their own."""
        theirs, needed = _kept(baskets).group_cols, [*self._group_cols, *map(str, strata_cols)]
        if needed and not _are_named(theirs, needed):
            whose = "the rules and strata_cols" if strata_cols else "the rules"
            raise BadArgument(
                f"{whose} are grouped by {listed(needed)},"
                f" and the baskets by {listed(theirs) or 'nothing'}",
                "Read the baskets with the same group_cols.",
            )
        return bool(theirs) and not needed

    @property
    def _group_cols(self) -> list[str]:
        return list(self.call.origin.groups.column_names)

    @cached_property
    def _measures(self) -> Mapping[str, NDArray[Any]]:
        rules = self._rules
        if isinstance(rules, RulesToApply):
            return rules.measures
        return rules.measures(self._limits.unbounded())

    @cached_property
    def _applicable(self) -> RulesToApply:
        """With only the items that the rules use."""
        given = self._take(np.arange(len(self), dtype=np.int32)).given
        unused = set(given.rules.labels.lacking(self.call.categories, self._limits.unbounded()))
        used = [name for name in self.call.categories if name not in unused]
        mined_from = given.mined_from or self.call.mined_from
        return replace(
            given, taxonomy=given.taxonomy._replace(categories=used), mined_from=mined_from
        )

    def _asked(
        self, function: Function, given: dict[str, Any], needed: Iterable[str]
    ) -> tuple[dict[str, Any], Budget]:
        self.require(needed)
        budget = self._limits.taken_from(given).budget()
        budget.remedies = "Apply fewer rules at a time"
        options = arguments.checked(function, given)
        if options.get("taxonomy") is None:
            options["taxonomy"] = self.call.taxonomy
        return options, budget

    def _applied(
        self, module: Any, baskets: "Baskets", given: dict[str, Any], needed: Iterable[str]
    ) -> Result:
        is_pooled = "group_col" not in given and self.pools(baskets, given.get("strata_cols", ()))
        options, budget = self._asked(module.FUNCTION, given, needed)
        source = KeptSource(baskets.kept, options, budget, is_pooled, self.call.origin.item_type)
        return self._result(module.FUNCTION, module.run(self._applicable, source, options, budget))

    def _result(self, function: Function, batches: Iterable[Batch]) -> Result:
        return Result(results.table(batches, function.columns, self._limits.unbounded()))

    def require(self, names: Iterable[str]) -> None:
        if isinstance(self._rules, RulesToApply) and (
            missing := [name for name in names if name not in self._measures]
        ):
            raise BadArgument(f"these rules lack {listed(missing)}", "Read a table that has them.")

    def _counts(self) -> Counts:
        self.require(names := ("count", "support", *RANKING))
        return Counts.behind(*(self._measures[name] for name in names))

    def _as_table(self, as_views: bool) -> pa.Table:
        given, budget = self.given, self._limits.unbounded()
        rules = given.rules
        pre, post = results.text_lists(
            rules.labels, rules.sides_as_given, [rules.pre, rules.post], budget, as_views
        )
        measures = {name: results.numbers(values) for name, values in given.measures.items()}
        table = pa.table({"ruleid": given.ids, "pre": pre, "post": post, **measures})
        return results.led_by(self.call.origin.groups, given.group_of_rule, table)

    def _for_polars(self) -> pa.Table:
        return self._as_table(as_views=True)

    def _take(self, rows: Ints) -> Self:
        return type(self)(self.given.take(rows, self._limits.unbounded()), self.call, self._limits)

    def _column(self, name: str) -> Any:
        if name in self._measures:
            return self._measures[name]
        if name in self._group_cols:
            return self.call.origin.groups[name].take(self.given.group_of_rule).to_numpy()
        return self.given.ids if name == "ruleid" else super()._column(name)

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        return (self[first : first + rows].to_arrow() for first in range(0, len(self) or 1, rows))


def _positive(name: str, given: Any) -> int:
    return int(OPTIONS["k"]._replace(name=name, help="how many rules to take").checked(given or 0))


def _kept(baskets: "Baskets") -> KeptInput:
    if not hasattr(baskets, "kept"):
        raise BadArgument(
            f"expected Baskets, got {type(baskets).__name__}",
            "Read them with pg_assoc.baskets first.",
        )
    return baskets.kept


def _are_named(columns: Sequence[str], names: Sequence[Any]) -> bool:
    return [*map(folded, columns)] == [folded(str(name)) for name in names]
