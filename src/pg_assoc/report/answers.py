"""This module defines what the page of `analyze` shows. Every item is given by its shown name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from pg_assoc.report.content import Content


class Overview(NamedTuple):
    """An overview says what was read. A figure is None if its column was not given.

    `source` names the file or the table. `anonymous_baskets` counts the baskets that a column of
    customers says nothing of. `left_out` counts each kind of row that was left out, and `excluded`
    lists the products that the caller left out.
    """

    source: str | None
    rows: int
    baskets: int
    products: int
    customers: int | None
    anonymous_baskets: int
    first_time: str | None
    last_time: str | None
    left_out: Mapping[str, int]
    has_returns: bool
    excluded: Sequence[str]


class Thresholds(NamedTuple):
    """These are the thresholds that were chosen from the data.

    Each `_count` is a least number of baskets, but `follower_count` is one of customers.
    `within_days` is None if a later purchase counts however late it is.
    """

    significance: float
    product_count: int
    list_length: int
    partner_count: int
    min_expected: int
    follower_count: int
    within_days: int | None
    bundle_count: int
    bundle_size: int
    rule_count: int
    rule_size: int
    rule_confidence: float
    most_rules: int


class ShownFamily(NamedTuple):
    """A shown family is a row of assoc_families. Its figures are those of its first two items."""

    items: Sequence[str]
    baskets: int
    customers: int | None
    expected: float
    lift: float


class ShownBundle(NamedTuple):
    """A shown bundle is a row of assoc_bundles."""

    items: Sequence[str]
    baskets: int
    value: Decimal


class ShownPartner(NamedTuple):
    """A shown partner is a row of assoc_related, with whether the pair is more than chance."""

    name: str
    baskets: int
    is_linked: bool


class ShownSubstitute(NamedTuple):
    """A shown substitute is a row of assoc_substitutes."""

    name: str
    baskets: int
    expected: float


class ShownFollower(NamedTuple):
    """A shown follower is a row of assoc_next. `reverse` counts the opposite order, if known."""

    name: str
    customers: int
    confidence: float
    reverse: int | None


@dataclass
class ShownProduct:
    """This class holds all that the page says of one product.

    `seasonal_followers` are the followers that the calendar can explain. `followers` are the rest.
    """

    label: str
    categories: list[str] = field(default_factory=list)
    partners: list[ShownPartner] = field(default_factory=list)
    substitutes: list[ShownSubstitute] = field(default_factory=list)
    followers: list[ShownFollower] = field(default_factory=list)
    seasonal_followers: list[ShownFollower] = field(default_factory=list)


@dataclass(frozen=True)
class Answers:
    """This class holds all the answers on the page.

    `products` has the products that can be looked up, by name, the most common first.
    `basket_counts` has the number of baskets of every product. `missing` has the options that were
    not given, such as time_col, each spelled as the caller would type it.
    """

    title: str
    overview: Overview
    thresholds: Thresholds
    families: Sequence[ShownFamily]
    products: Mapping[str, ShownProduct]
    basket_counts: Mapping[str, int]
    bundles: Sequence[ShownBundle]
    rules: Content
    missing: Mapping[str, str]
