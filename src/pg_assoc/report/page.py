"""Fills the template with the rules, our scripts and Plotly, all inline."""

import math
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

from pg_assoc.report.chosen import Group, Rule, Subject
from pg_assoc.report.wording import RANKINGS, summary, warning

# The script is these files, joined in this order.
_PARTS = ("text", "rules", "words", "layout", "graph", "plot", "plane", "scatter", "table", "main")


def render(subject: Subject, groups: list[Group], order_by: str) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(_asset("page.html")).render(
        table=subject.name,
        summary=summary(subject, groups, order_by),
        warning=warning(groups),
        rankings=RANKINGS,
        order_by=order_by,
        data=_data(subject, groups),
        style=_asset("page.css"),
        script="\n".join(_asset(f"{name}.js") for name in _PARTS),
        plotly=get_plotlyjs(),
    )


def _asset(name: str) -> str:
    return (files("pg_assoc.report") / "assets" / name).read_text("utf-8")


def _data(subject: Subject, groups: list[Group]) -> dict[str, object]:
    """Each item's name is written once, and rules refer to it by position."""
    items = sorted({item for g in groups for rule in g.rules for item in rule.pre + rule.post})
    codes = {item: code for code, item in enumerate(items)}
    return {
        "items": items,
        "groupColumns": subject.group_columns,
        "groups": [
            {
                "values": group.values,
                "total": group.total,
                "baskets": group.baskets,
                "rules": [_packed(rule, codes) for rule in group.rules],
            }
            for group in groups
            if group.rules
        ],
    }


def _packed(rule: Rule, codes: dict[str, int]) -> list[object]:
    sides = [[codes[item] for item in side] for side in (rule.pre, rule.post)]
    measures = [rule.baskets, rule.support, rule.confidence, rule.lift]
    return [rule.ruleid, *sides, *measures, _as_json(rule.conviction)]


def _as_json(conviction: float | None) -> float | str | None:
    if conviction == math.inf:
        return "Infinity"  # JSON has no such number.
    return conviction if conviction is not None and math.isfinite(conviction) else None
