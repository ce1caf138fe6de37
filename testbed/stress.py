"""Eight connections mine to shared and separate tables while a writer changes the input."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import psycopg

from pg_assoc.workflows.options import ALGORITHMS
from testbed import brute_force
from testbed.sql_calls import BEER, load, run, stored

COPIES = 1500


def mine_beside_a_writer(dsn, rounds=None, seconds=None):
    """Checks every result, and returns how many there were."""
    # Each write moves all baskets from one state to the other, so a torn read is neither.
    states = [
        BEER * COPIES,
        [b - {"chips"} | {"salsa"} if "chips" in b else b for b in BEER] * COPIES,
    ]
    right = [brute_force.rules(state, 0.25, 0.5) for state in states]
    deadline, done = time.monotonic() + (seconds or 3600), threading.Event()

    def write():
        with psycopg.connect(dsn, autocommit=True) as db:
            while not done.wait(0.01):
                db.execute("""
                    UPDATE sales SET item = CASE item WHEN 'chips' THEN 'salsa' ELSE 'chips' END
                    WHERE item IN ('chips', 'salsa')""")
                db.execute("VACUUM (TRUNCATE false) sales")

    def mine(number):
        table = "shared" if number % 2 else f"own_{number}"
        with psycopg.connect(dsn, autocommit=True) as db:
            for made, algorithm in zip(count(), cycle(ALGORITHMS[number % 7 :] + ALGORITHMS)):
                if made == rounds or time.monotonic() > deadline:
                    return made
                run(db, output_table=table, algorithm=algorithm)
                assert stored(db, table) in right

    with psycopg.connect(dsn, autocommit=True) as db:
        load(db, states[0])
    with ThreadPoolExecutor(9) as pool:
        writer = pool.submit(write)
        try:
            results = sum(pool.map(mine, range(8)))
        finally:
            done.set()
        writer.result()
    return results
