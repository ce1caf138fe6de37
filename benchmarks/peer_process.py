"""The peers, on one data set. Runs in their own environment, and answers requests on stdin."""

import gc
import json
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from importlib import import_module

import numpy as np
import psycopg
import rusket
from scipy.sparse import csr_matrix

from benchmarks import peer_frames
from benchmarks.peak import peak_mb
from testbed import workloads

PYFIM = {name: partial(miner, **options) for name, (miner, options) in peer_frames.PYFIM.items()}
RUSKET = ("fpgrowth", "eclat", "fin", "negfin")
MEASURES = ["support", "confidence", "lift", "conviction"]
# These only add a fixed step to another task, so the same variant is the fastest.
SAME_CHOICE = {
    **dict.fromkeys(("rusket rules", "rusket pandas", "rusket polars"), "rusket itemsets"),
    **dict.fromkeys(("script", "pyfim pandas", "pyfim polars", "file", "command"), "pyfim rules"),
}


class Peers:
    def __init__(self, data, support, min_count, confidence, max_size, dsn, folder):
        self.data, self.support, self.confidence, self.dsn = data, support, confidence, dsn
        self.max_size, self.chosen, self.folder = max_size, {}, folder
        self.bounds = {"supp": -min_count} | ({"zmax": max_size} if max_size else {})
        codes, baskets = {}, defaultdict(set)
        for tid, item in zip(*workloads.columns(data), strict=True):
            baskets[tid].add(codes.setdefault(item, len(codes)))
        self.baskets = [sorted(basket) for basket in baskets.values()]
        starts = np.cumsum([0, *map(len, self.baskets)])
        flat = np.fromiter((item for basket in self.baskets for item in basket), np.int32)
        self.matrices = {"sparse": csr_matrix((np.ones(len(flat), np.uint8), flat, starts))}
        if len(codes) < 1000:
            self.matrices["dense"] = self.matrices["sparse"].toarray()

    def variants(self, task):
        """By name, the ways to do a task. Each returns something with a length, or a count."""
        if task.endswith(("pandas", "polars")):
            return self.frame_variants(*task.split())
        if task in ("file", "command"):
            return {name: partial(self.file, name, task == "command") for name in PYFIM}
        if task.startswith("rusket"):
            mine = {
                f"{method}, {form}": partial(
                    rusket.mine, matrix, self.support, max_len=self.max_size, method=method
                )
                for method in RUSKET
                for form, matrix in self.matrices.items()
            }
            if task == "rusket itemsets":
                return mine
            return {name: partial(self.rusket_rules, each) for name, each in mine.items()}
        way = {
            "pyfim itemsets": lambda miner: miner(self.baskets, "s", **self.bounds),
            "pyfim closed": lambda miner: miner(self.baskets, "c", **self.bounds),
            "pyfim maximal": lambda miner: miner(self.baskets, "m", **self.bounds),
            "pyfim count": lambda miner: int(
                sum(miner(self.baskets, "s", report="#", **self.bounds).values())
            ),
            "pyfim rules": lambda miner: self.pyfim_rules(miner, self.baskets, "acl"),
            "script": self.script,
        }[task]
        return {name: partial(way, miner) for name, miner in PYFIM.items()}

    def frame_variants(self, peer, library):
        frame = import_module(library).DataFrame(workloads.typed_columns(self.data))
        if peer == "pyfim":
            mine = partial(
                peer_frames.pyfim_frame, frame, confidence=self.confidence, bounds=self.bounds
            )
            return {name: partial(mine, name) for name in PYFIM}

        def rules(method):
            """It cannot keep to one item on the right, and is spared leaving the others out."""
            wide = rusket.from_transactions(frame, "tid", "item", -self.bounds["supp"])
            found = rusket.mine(
                wide, self.support, use_colnames=True, max_len=self.max_size, method=method
            )
            return self.rusket_rules(lambda: found)

        return {
            name: partial(rules, name.partition(",")[0])
            for name in self.variants("rusket itemsets")
        }

    def file(self, variant, as_a_command):
        files = f"{self.folder}/rows.csv", f"{self.folder}/theirs.csv"
        arguments = *files, variant, self.confidence, self.bounds
        if not as_a_command:
            return peer_frames.pyfim_file(*arguments)
        subprocess.run(
            [sys.executable, "-m", "benchmarks.peer_frames", json.dumps(arguments)], check=True
        )
        return 0

    def pyfim_rules(self, miner, baskets, report):
        percent = self.confidence * 100
        return miner(baskets, "r", zmin=2, mode="o", conf=percent, report=report, **self.bounds)

    def rusket_rules(self, mine):
        return rusket.association_rules(
            mine(), len(self.baskets), min_threshold=self.confidence, return_metrics=MEASURES
        )

    def script(self, miner):
        """What a careful user would write today."""
        with self.db.transaction(), self.db.cursor(binary=True) as cursor:
            cursor.execute(
                f'SELECT array_agg(item) FROM "{self.data}" WHERE item IS NOT NULL GROUP BY tid'
            )
            baskets = [items for (items,) in cursor.fetchall()]
            rules, n = self.pyfim_rules(miner, baskets, "abh"), len(baskets)
            cursor.execute("""
                CREATE TABLE script_rules (ruleid int, pre text[], post text[], count int,
                    support float8, confidence float8, lift float8, conviction float8)""")
            with cursor.copy("COPY script_rules FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(["int4", "text[]", "text[]", "int4", *["float8"] * 4])
                for ruleid, (post, pre, count, x, y) in enumerate(rules, 1):
                    conviction = (n - y) * x / (n * (x - count)) if x > count else float("inf")
                    measures = count / n, count / x, count * n / (x * y), conviction
                    copy.write_row((ruleid, sorted(pre), [post], count, *measures))
        return rules

    def timed(self, task, variant):
        """Seconds, and how many results."""
        action = self.variants(task)[variant]
        if task == "script":
            self.db = psycopg.connect(self.dsn, autocommit=True)
            self.db.execute("DROP TABLE IF EXISTS script_rules")
        began = time.perf_counter()
        result = action()
        spent = time.perf_counter() - began
        return spent, result if isinstance(result, int) else len(result)

    def fastest(self, task):
        """Tries each variant in a child, which is ended once it is clearly not the fastest."""
        if task in SAME_CHOICE:
            return self.chosen[SAME_CHOICE[task]]
        best = (5.0, None)
        for variant in self.variants(task):
            reader, writer = os.pipe()
            if not (child := os.fork()):
                try:
                    signal.setitimer(signal.ITIMER_REAL, 3 * best[0] + 0.3)
                    os.write(writer, str(min(self.timed(task, variant)[0] for _ in "12")).encode())
                finally:
                    os._exit(0)
            os.close(writer)
            os.waitpid(child, 0)
            with os.fdopen(reader) as answer:
                if (text := answer.read()) and float(text) < best[0]:
                    best = float(text), variant
        self.chosen[task] = best[1]
        return best[1]

    def peak(self, task, variant):
        return peak_mb(self.variants(task)[variant])


if __name__ == "__main__":
    peers = Peers(*json.loads(sys.argv[1]))
    gc.disable()  # Collections would otherwise take much of the time of building the tuples.
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(peers, method)(*arguments)), flush=True)
