"""Generates a shop's order lines, with the types and the skew of a real export.

Ids are long texts, a few products sell far more than the rest, each product has a partner, and
each customer has favourites. No other benchmark uses these rows, so nothing was tuned to them.
"""

import numpy as np
import pandas as pd

STORES = np.array(["Harbour", "Old Town", "Station", "Airport", "Online"])
_YEAR_IN_SECONDS = 365 * 24 * 3600


def product_name(number: int) -> str:
    return f"SKU-{number:06d}-EU"


def order_lines(orders: int, products: int) -> pd.DataFrame:
    """Return a row for each product of each order, in the order of time."""
    random = np.random.default_rng(11)
    customers = random.integers(0, max(orders // 8, 2), orders)
    seconds = np.sort(random.integers(0, _YEAR_IN_SECONDS, orders))
    order = np.arange(orders).repeat(random.geometric(1 / 7, orders))

    popularity = 1 / (np.arange(products) + 20)
    product = random.choice(products, len(order), p=popularity / popularity.sum())
    is_favourite = random.random(len(order)) < 0.2
    favourite = (customers[order] * 7919 + random.integers(0, 4, len(order))) % products
    product = np.where(is_favourite, favourite, product)
    has_partner = random.random(len(order)) < 0.25
    order = np.concatenate([order, order[has_partner]])
    product = np.concatenate([product, (product[has_partner] ^ 1) % products])
    in_order = np.argsort(order, kind="stable")
    order, product = order[in_order], product[in_order]

    cents = random.integers(49, 2000, products)[product] * random.geometric(0.7, len(order))
    return pd.DataFrame(
        {
            "order_id": np.array([f"SO-2026-{each:08d}" for each in range(orders)])[order],
            "customer": np.array([f"buyer{each}@example.org" for each in customers])[order],
            "sold_at": pd.Timestamp("2026-01-01") + pd.to_timedelta(seconds[order], unit="s"),
            "store": STORES[customers[order] % len(STORES)],
            "product": np.array([product_name(each) for each in range(products)])[product],
            "paid": cents / 100,
        }
    )
