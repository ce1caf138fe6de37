"""assoc_fit beside EASE and the bestsellers: how often each is right, and how long fitting takes.

EASE (Steck 2019) is fitted here with LAPACK, in single precision, on the commonest items.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from scipy.linalg import lapack

import pg_assoc
from benchmarks import quest
from benchmarks.harness import ms, print_table, require, side_by_side
from testbed.workloads import SHARED

DATA = ("groceries", "onlineretail", "retail", "bms2", "completejourney")
RIDGES = (10, 30, 100, 300)
EASE_ITEMS, K = 12_000, 5
# The constants of the fit were chosen on another random split.
SEED = 20270102


def rows_of(data: str) -> pd.DataFrame:
    rows = pd.read_csv(SHARED / f"data/{data}.csv.gz", dtype=str, keep_default_na=False)
    return rows[(rows != "").all(axis=1)].drop_duplicates()


def split_at_random(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    baskets, ids = pd.factorize(rows.tid)
    is_early = (np.random.default_rng(SEED).random(len(ids)) < 0.8)[baskets]
    return rows[is_early], rows[~is_early]


def split_by_time() -> tuple[pd.DataFrame, pd.DataFrame]:
    raw = pd.read_csv(SHARED / "data/completejourney.raw.csv.gz", dtype=str)
    customer, _, tid, item, *_, time = (raw[name] for name in raw.columns)
    rows = pd.DataFrame({"tid": tid, "item": item, "customer": customer})
    return rows[time < "2017-11"].drop_duplicates(), rows[time >= "2017-11"].drop_duplicates()


def matrix(rows: pd.DataFrame, items: pd.Index) -> sparse.csr_matrix:
    """Return a row for each basket and a column for each of these items."""
    baskets, ids = pd.factorize(rows.tid)
    columns = items.get_indexer(rows.item)
    cells = baskets[columns >= 0], columns[columns >= 0]
    return sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), (len(ids), len(items)))


def ease(rows: pd.DataFrame, ridge: float) -> tuple[pd.Index, np.ndarray]:
    items = rows.item.value_counts().index[:EASE_ITEMS]
    held = matrix(rows, items)
    counts = (held.T @ held).toarray()
    counts[np.diag_indices(len(items))] += ridge
    # The matrix is positive definite, so Cholesky's method inverts it fastest.
    factor, _ = lapack.spotrf(np.asfortranarray(counts), overwrite_a=True)
    upper, _ = lapack.spotri(factor, overwrite_c=True)
    weights = np.ascontiguousarray(upper + np.triu(upper, 1).T)
    weights /= -np.diag(weights).copy()
    np.fill_diagonal(weights, 0)
    return items, weights


def ease_hit_rate(early: pd.DataFrame, late: pd.DataFrame, ridge: float) -> float:
    """Follow assoc_backtest. A hidden item that EASE does not know is a miss."""
    items, weights = ease(early, ridge)
    late = late[late.groupby("tid").item.transform("size") > 1]
    held, hits = matrix(late, items), 0
    for basket in np.split(held.indices, held.indptr[1:-1]):
        own = weights[basket]
        scores = own.sum(axis=0) - own
        of_hidden = scores[np.arange(len(basket)), basket]
        scores[:, basket] = -np.inf
        # Ties go to the commoner item. All scores are 0 if EASE knows nothing else in the basket.
        is_commoner = np.arange(len(items)) < basket[:, None]
        is_ahead = (scores > of_hidden[:, None]) | ((scores == of_hidden[:, None]) & is_commoner)
        hits += np.count_nonzero(is_ahead.sum(axis=1) < K)
    return hits / len(late)


def quality(name: str, early: pd.DataFrame, late: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    theirs, ridge = max((ease_hit_rate(early, late, ridge), ridge) for ridge in RIDGES)
    for customer_col in (None, "customer") if "customer" in early else (None,):
        read = partial(pg_assoc.baskets, tid="tid", item="item", customer_col=customer_col)
        rules, carts = read(early).fit(), read(late)
        require(len(rules.recommend_all(carts)), K * late.tid.nunique(), f"five offers in {name}")
        found = rules.backtest(carts)[0]
        rates = (f"{100 * each:.2f}" for each in (found.baseline_hit_rate, theirs, found.hit_rate))
        shown = f"{name}, with customers" if customer_col else name
        yield shown, f"{len(rules):,}", *rates, str(ridge), f"{found.hit_rate / theirs:.3f}"


def qualities() -> Iterator[tuple[str, ...]]:
    for data in DATA:
        yield from quality(data, *split_at_random(rows_of(data)))
    yield from quality("completejourney by time", *split_by_time())


def fit(rows: object) -> pg_assoc.Rules:
    return pg_assoc.baskets(rows, "tid", "item").fit()


def speeds() -> Iterator[tuple[str, ...]]:
    for data in ("retail", "completejourney"):
        rows = rows_of(data)
        times = side_by_side({"ours": partial(fit, rows), "EASE": partial(ease, rows, 100)})
        yield data, *map(ms, times.values()), f"{times['EASE'] / times['ours']:.1f}"


def growth() -> Iterator[tuple[str, ...]]:
    def generated(baskets: int) -> pa.Table:
        return pa.table(quest.generate(baskets, 10, 4), names=["tid", "item"])

    journey = rows_of("completejourney")
    tenth = journey[pd.factorize(journey.tid)[0] % 10 == 0]
    inputs = {
        "a tenth of completejourney; all": (tenth, journey),
        "Quest, 100,000 baskets; a million": (generated(10**5), generated(10**6)),
        "Quest, a million baskets; ten million": (generated(10**6), generated(10**7)),
    }
    for name, (small, large) in inputs.items():
        times = side_by_side({"small": partial(fit, small), "large": partial(fit, large)})
        yield name, *map(ms, times.values()), f"{times['large'] / times['small']:.1f}"


def main() -> None:
    print_table("Fitting, from a frame", ("data", "ours", "EASE", "times faster"), speeds())
    print_table("Ten times the baskets", ("data", "once", "ten times", "ratio"), growth())
    header = "data", "rules", "bestsellers", "EASE", "ours", "EASE's λ", "ours over EASE"
    print_table("Hit rate at 5, in %", header, qualities())
