"""Rules tables written from counts, so that a test states exactly what the page is given."""

import math
from typing import NamedTuple

from psycopg import sql

COLUMNS = """ruleid int, pre text[], post text[], count int,
             support float8, confidence float8, lift float8, conviction float8"""


class Rule(NamedTuple):
    pre: list
    post: list
    both: int = 40
    pre_count: int = 50
    post_count: int = 100
    baskets: int = 1000
    group: tuple = ()

    def measures(self):
        confidence = self.both / self.pre_count
        lift = self.both * self.baskets / (self.pre_count * self.post_count)
        misses = 1 - self.post_count / self.baskets
        conviction = misses / (1 - confidence) if confidence < 1 else math.inf
        return self.both, self.both / self.baskets, confidence, lift, conviction


# Extra baskets: 100, 70, 36, 19.2, 9.8 and -20.
SHOP = [
    Rule(["bread"], ["butter"], 200, 400, 250),
    Rule(["tea"], ["milk"], 140, 140, 500),
    Rule(["bread", "jam"], ["butter"], 56, 80, 250),
    Rule(["gin"], ["lime", "tonic"], 20, 40, 20),
    Rule(["butter", "milk"], ["jam"], 29, 160, 120),
    Rule(["bread"], ["milk"], 180, 400, 500),
]

# Best first, with long names, and several to a side.
MANY = [
    Rule(
        [
            f"SET OF {n} REGENCY TEACUPS AND SAUCERS",
            *["department: fruit and vegetables"] * (n % 2),
        ],
        [f"JUMBO BAG RED RETROSPOT {n % 9}"],
        200 - n,
        200 + 3 * n,
    )
    for n in range(1, 101)
]

# Names that a page could take for markup or for code.
NAMES = [
    "</script><img src=x onerror=alert(1)>",
    '<a href="x">a</a>',
    "a<br><b>b",
    "<!--<script>",
    "&lt;i&gt; &amp; &#65;",
    "%{x} $a^2$ {{ 1 }}",
    "__proto__",
    "\"'\\ 牛乳 🥛",
    "007",
]


def create_rules(db, rules, table="assoc_rules", leading=""):
    db.execute(f"CREATE TABLE {table} ({leading} {COLUMNS})")
    with db.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(sql.SQL(table))) as copy:
        for ruleid, rule in enumerate(rules, 1):
            copy.write_row((*rule.group, ruleid, rule.pre, rule.post, *rule.measures()))
