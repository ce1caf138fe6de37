"""This module defines what the page of `analyze` shows. Items are given by their display names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from pg_assoc.report.content import Content


class Overview(NamedTuple):
    """An overview describes the input of `analyze`. A figure is None if its column was not given.

    `source` names the file or the table. `anonymous_baskets` counts the baskets that have no
    customer, if customers were read. `left_out` counts each kind of row that was left out, and
    `excluded` lists the products that the caller left out.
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
    """These are the thresholds that `analyze` chose from the data for its searches.

    Each field that ends in `_count` is a minimum number of baskets, except that `follower_count` is
    a minimum number of customers. `within_days` is None if a later purchase counts however late it
    is.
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
    """This is a group of products that sell together, from a row of assoc_families.

    Its counts and lift are those of its first two items.
    """

    items: Sequence[str]
    baskets: int
    customers: int | None
    expected: float
    lift: float


class ShownBundle(NamedTuple):
    """This is a set of products and what they earn together, from a row of assoc_bundles."""

    items: Sequence[str]
    baskets: int
    value: Decimal


class ShownPartner(NamedTuple):
    """This is a product that is bought with a given product, from a row of assoc_related.

    `is_linked` says whether the two share more baskets than chance would explain.
    """

    name: str
    baskets: int
    is_linked: bool


class ShownSubstitute(NamedTuple):
    """This is a product that is bought instead of a given one, from a row of assoc_substitutes."""

    name: str
    baskets: int
    expected: float


class ShownFollower(NamedTuple):
    """This is a product that customers buy after a given product, from a row of assoc_next.

    `reverse` counts the customers who bought the two in the opposite order, if that is known.
    """

    name: str
    customers: int
    confidence: float
    reverse: int | None


@dataclass
class ShownProduct:
    """This class holds all that the page of `analyze` says of one product.

    `seasonal_followers` are the products bought after it only because they sell later in the
    calendar, as far as the data shows. `followers` are the other products bought after it.
    """

    label: str
    categories: list[str] = field(default_factory=list)
    partners: list[ShownPartner] = field(default_factory=list)
    substitutes: list[ShownSubstitute] = field(default_factory=list)
    followers: list[ShownFollower] = field(default_factory=list)
    seasonal_followers: list[ShownFollower] = field(default_factory=list)


@dataclass(frozen=True)
class Answers:
    """This class holds everything that the page of `analyze` shows about a set of baskets.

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
