"""The peers from a frame to a frame, and from a file to a file. As a script, it does the latter."""

import json
import sys
from collections import defaultdict

import fim
import numpy as np
import pandas as pd
import pyarrow as pa

# Each miner, with the variants that win on some of these data sets.
PYFIM = {
    "eclat": (fim.eclat, {}),
    "eclat, occurrence deliver": (fim.eclat, {"algo": "o"}),
    "fpgrowth": (fim.fpgrowth, {}),
    "fpgrowth, complex nodes": (fim.fpgrowth, {"algo": "c"}),
    "apriori": (fim.apriori, {}),
}


def pyfim_rules(variant, baskets, report, confidence, bounds):
    miner, options = PYFIM[variant]
    return miner(
        baskets, "r", zmin=2, mode="o", conf=confidence * 100, report=report, **bounds, **options
    )


def pyfim_frame(frame, variant, confidence, bounds, side=sorted):
    """With one item on the right. For pandas, a loop is faster than groupby."""
    if isinstance(frame, pd.DataFrame):
        by_id = defaultdict(list)
        for tid, item in zip(frame["tid"].tolist(), frame["item"].tolist(), strict=True):
            by_id[tid].append(item)
        baskets = list(by_id.values())
    else:
        baskets = frame.group_by("tid").agg("item")["item"].to_list()
    rules, n = pyfim_rules(variant, baskets, "abh", confidence, bounds), len(baskets)
    post, pre, *counts = zip(*rules, strict=True)
    both, x, y = (np.array(each, np.float64) for each in counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        conviction = (n - y) * x / (n * (x - both))
    columns = {
        "ruleid": np.arange(1, len(rules) + 1),
        "pre": list(map(side, pre)),
        "post": [side([item]) for item in post],
        "count": both.astype(np.int32),
        **{"support": both / n, "confidence": both / x, "lift": both * n / (x * y)},
        "conviction": conviction,
    }
    # polars is far quicker to take lists from Arrow than from Python.
    return type(frame)(columns if isinstance(frame, pd.DataFrame) else pa.table(columns))


def pyfim_file(source, target, variant, confidence, bounds):
    frame = pd.read_csv(source, dtype={"item": str}, keep_default_na=False, na_values=[""]).dropna()
    rules = pyfim_frame(frame, variant, confidence, bounds, lambda side: json.dumps(sorted(side)))
    rules.to_csv(target, index=False)
    return rules


if __name__ == "__main__":
    pyfim_file(*json.loads(sys.argv[1]))
