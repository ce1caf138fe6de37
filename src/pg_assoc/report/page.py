"""This module renders the report as one HTML page, with its rules, styles and scripts inline."""

import math
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from pg_assoc.report.content import Content
from pg_assoc.report.wording import how_mined, summary, warning
from pg_assoc.workflows.ranking import ListedRule, Shortlist

_ASSETS = files("pg_assoc.report") / "assets"
_STYLES = ("page.css", "narrow.css", "print.css")
_RULES_WITH_NO_SCRIPT = 20


def render(content: Content) -> str:
    """Return the whole report page as HTML."""
    groups = content.groups
    largest = max(groups, key=lambda group: (bool(group.rules), group.baskets or 0), default=None)
    return filled(
        "report.html",
        title=content.title or f"What goes with what: {content.record.name}",
        how_mined=how_mined(content.record),
        summary=summary(content),
        warning=warning(content),
        first_rules=largest.rules[:_RULES_WITH_NO_SCRIPT] if largest else None,
        data=rules_data(content),
    )


def filled(template: str, own_styles: Sequence[str] = (), **values: object) -> str:
    """Return a page's template filled with `values`, and with the styles and the scripts."""
    environment = Environment(
        loader=FunctionLoader(_asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(
        values,
        style="\n".join(map(_asset, [*_STYLES, *own_styles])),
        modules={"imports": _modules()},
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _modules() -> dict[str, str]:
    """Return the page's import map, which gives a data URL for the name of each script.

    A data URL has no folder, so the scripts' relative imports are rewritten to use those names.
    """
    names = sorted(each.name for each in _ASSETS.iterdir() if each.name.endswith(".js"))
    sources = {name: _asset(name).replace('from "./', 'from "report/') for name in names}
    return {
        f"report/{name}": f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
        for name, source in sources.items()
    }


def rules_data(content: Content) -> dict[str, object]:
    """Return the data from which the page's scripts show the rules.

    The items are listed once, in byte order. Rules refer to items by position in that list.
    """
    groups = content.groups
    categories = set(content.record.categories or ())
    items = sorted({item for g in groups for rule in g.rules for item in rule.pre + rule.post})
    codes = {item: code for code, item in enumerate(items)}
    return {
        "items": items,
        "categories": [code for item, code in codes.items() if item in categories],
        "groupColumns": list(content.group_columns),
        "order": _opening_order(content),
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


def _opening_order(content: Content) -> str:
    """Return the column by which the report's rules are sorted when the page opens.

    If every group's rules form a list to be tried in order, they are sorted by id.
    """
    if all(map(_is_a_list, content.groups)):
        return "ruleid"
    return "count" if content.order_by == "support" else content.order_by


def _is_a_list(group: Shortlist) -> bool:
    """Return whether a group's rules form a list to be tried in order, ending in a default.

    In such a list, just the last rule has an empty left side.
    """
    last = max((rule.ruleid for rule in group.rules), default=None)
    return [rule.ruleid for rule in group.rules if not rule.pre] == [last]


def _packed(rule: ListedRule, codes: dict[str, int]) -> list[object]:
    """Return a rule as the flat list that the page's scripts read: its id, sides and measures."""
    sides = [[codes[item] for item in side] for side in (rule.pre, rule.post)]
    measures = [rule.baskets, rule.support, rule.confidence, rule.lift]
    return [rule.ruleid, *sides, *measures, _as_json(rule.conviction)]


def _as_json(conviction: float | None) -> float | str | None:
    if conviction == math.inf:
        return "Infinity"  # JSON has no such number.
    return conviction if conviction is not None and math.isfinite(conviction) else None
