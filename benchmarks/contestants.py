"""Our miner and the peers, each ready to be timed on one data set."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import pg_assoc
from benchmarks.harness import Connection, SelfTimed
from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets, min_count
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.miners.algorithms import frequent_itemsets
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.workflows import limits
from pg_assoc.workflows.functions.assoc_mine import find_rules
from pg_assoc.workflows.rules import RuleSet
from testbed import workloads
from testbed.sql_calls import statement


class InMemory:
    """Baskets as arrays of codes. Every call counts the items again, as the peers must."""

    def __init__(self, tids, items) -> None:
        kept = pg_assoc.baskets(
            {"tid": tids, "item": items}, "tid", "item", memory_limit="16GB"
        )._kept
        self.catalog = Catalog.of(kept.items, Budget())
        [whole] = kept.rows.assembled(self.catalog)
        self.lists = whole.baskets

    def question(self, **options) -> Question:
        return Question.of(options, self.catalog, Budget())

    def start(self, threads=None, vectors=None) -> tuple[CodedBaskets, Budget]:
        budget = Budget(threads=limits.threads(threads))
        if vectors:
            budget.use_vectors(vectors)
        return LocalBaskets.of([self.lists], len(self.catalog), budget), budget

    def itemsets(self, question: Question, **how) -> int:
        baskets, budget = self.start(**how)
        search = question.for_itemsets(baskets, min_count(question.support, baskets.total))
        found = frequent_itemsets(question.algorithm, baskets, search, budget)
        return len(found) - 1

    def rules(self, question: Question, **how) -> Rules:
        baskets, budget = self.start(**how)
        by_group = [(0, find_rules(baskets, question, budget))]
        found = RuleSet.of_nodes(by_group, self.catalog.labels, [()], budget.threads)
        return Rules(found, GroupTable(), Limits(threads=how.get("threads")))

    def measured_rules(self, question: Question, **how) -> Rules:
        table = self.rules(question, **how)
        _ = table.support, table.confidence, table.lift, table.conviction
        return table


def options_of(row: workloads.Workload, **more) -> dict:
    limits = {"confidence": row.confidence, "max_itemset_size": row.max_itemset_size}
    return {"support": row.support, **limits, **more}


def assoc_rules(db: Connection, table: str, support, confidence, **options) -> dict[str, float]:
    """Runs the SQL function, and returns the seconds of each step as `verbose` gives them."""
    heard: list[str] = []

    def listen(notice):
        heard.append(notice.message_primary)

    db.add_notice_handler(listen)
    arguments = support, confidence, "tid", "item", f'"{table}"', None
    try:
        _, _, total, took = db.execute(
            statement("assoc_rules", *arguments, verbose=True, **options)
        ).fetchone()
    finally:
        db.remove_notice_handler(listen)
    steps = dict.fromkeys(
        ("reading", "spilling", "mining itemsets", "making rules", "writing"), 0.0
    )
    steps |= {step: float(s) for step, s in re.findall(r"(?:: |, )([a-z ]+) ([\d.]+) s", heard[-1])}
    parts = re.search(r"algorithm: (\w+)(?:, in passes over (\d+))?", "\n".join(heard))
    how = {"algorithm": parts[1], "parts": int(parts[2] or 1)} if parts else {}
    return steps | how | {"rules": total, "total": took.total_seconds()}


def drop_result(db: Connection) -> None:
    db.execute("DROP TABLE IF EXISTS assoc_rules, assoc_rules_summary")


class Peer:
    """One task of a peer, at the fastest of its variants."""

    def __init__(self, ask, task: str) -> None:
        self._ask, self._task, self.variant = ask, task, ask("fastest", task)
        self.found = 0

    def __call__(self) -> SelfTimed:
        spent, self.found = self._ask("timed", self._task, self.variant)
        return SelfTimed(spent)

    def peak_mb(self) -> float:
        return self._ask("peak", self._task, self.variant)


@contextmanager
def peers(
    tasks, data, total, support, confidence=1, max_size=None, dsn=None, folder=None
) -> Iterator[dict]:
    """`make bench` installs them apart from the product, and names their Python."""
    workload = json.dumps(
        [data, support, min_count(support, total), confidence, max_size, dsn, folder]
    )
    command = [os.environ["PG_ASSOC_PEERS_PYTHON"], "-m", "benchmarks.peer_process", workload]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield {task: Peer(ask, task) for task in tasks}
