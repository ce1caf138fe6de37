"""This module renders the HTML page of `analyze`, one part of which is the explorer of rules."""

import math
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from urllib.parse import urlencode

from pg_assoc.report.answers import Answers, Overview, ShownProduct
from pg_assoc.report.page import filled, rules_data
from pg_assoc.report.wording import counted, percent


def render_analysis(answers: Answers) -> str:
    """Return the whole HTML page that shows what `analyze` found in the baskets."""
    return filled(
        "analysis.html",
        ["analysis.css"],
        title=answers.title,
        data=rules_data(answers.rules) | {"catalog": _catalog(answers)},
        answers=answers,
        extent=extent(answers.overview),
        counted=counted,
        percent=percent,
        rounded=_rounded,
        times=_times,
        day=_day,
        link=lambda **view: f"#{urlencode(view)}",
    )


def extent(overview: Overview) -> str:
    """Return a sentence on how many baskets, products and customers were read, and from when."""
    told = f"{counted(overview.baskets, 'basket')} of {counted(overview.products, 'product')}"
    if overview.customers is not None:
        told += f", with {counted(overview.customers, 'known customer')}"
    if overview.first_time and overview.last_time:
        told += f", from {_day(overview.first_time)} to {_day(overview.last_time)}"
    return f"{told}."


def findings(answers: Answers) -> str:
    """Return two sentences on what `analyze` read, and how many families of products it found."""
    total = len(answers.families)
    families = f"{total:,} {'family' if total == 1 else 'families'}"
    return f"{extent(answers.overview)} Found {families} of products that sell together."


def _day(time: str) -> str:
    """Return an ISO time's date in words, such as "3 May 2024". Other text stays as it is."""
    if not (found := re.match(r"\d{4}-\d\d-\d\d", time)):
        return time
    day = date.fromisoformat(found[0])
    return f"{day.day} {day:%B %Y}"


def _rounded(number: float | Decimal, decimals: int = 1, below: int = 10) -> str:
    """Format a number with `decimals` decimal places if it is under `below`, or else with none."""
    return f"{number:,.{decimals if number < below else 0}f}"


def _times(lift: float) -> str:
    """Format a lift above 1, with enough decimals that a small one does not read as 1.0."""
    return _rounded(lift, max(1, math.ceil(-math.log10(lift - 1))))


def _catalog(answers: Answers) -> dict[str, object]:
    """Return the data from which the page's scripts show a product.

    The products that can be looked up come first in `names`, and any that are only mentioned come
    after them. The lists of each product refer to others by their position in `names`, and to its
    categories by their position in `categories`.
    """
    codes = {name: code for code, name in enumerate(answers.products)}
    categories: dict[str, int] = {}

    def code(name: str) -> int:
        return codes.setdefault(name, len(codes))

    def packed(name: str, product: ShownProduct) -> Sequence[object]:
        return [
            None if product.label == name else product.label,
            [categories.setdefault(each, len(categories)) for each in product.categories],
            [[code(each.name), each.baskets, int(each.is_linked)] for each in product.partners],
            [[code(each.name), each.baskets, round(each.expected)] for each in product.substitutes],
            [[code(each.name), *each[1:]] for each in product.followers],
            [[code(each.name), *each[1:]] for each in product.seasonal_followers],
        ]

    products = [packed(name, product) for name, product in answers.products.items()]
    families = [[code(name) for name in family.items] for family in answers.families]
    return {
        "baskets": answers.overview.baskets,
        "names": list(codes),
        "counts": [answers.basket_counts[name] for name in codes],
        "categories": list(categories),
        "products": products,
        "families": families,
    }
