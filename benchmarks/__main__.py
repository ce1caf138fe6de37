"""Runs the named benchmarks, or those in DEFAULT: make bench ARGS="peers safety"."""

import sys
from importlib import import_module

from benchmarks.harness import RUNS, machine

DEFAULT = (
    *(
        "answers",
        "release",
        "peers",
        "anywhere",
        "reading",
        "algorithms",
        "questions",
        "safety",
        "scaling",
        "counters",
    ),
    *("analysis", "decisions", "shop", "chance", "sequences", "fitting", "serving", "report"),
    *("one_page", "stopping", "hard_searches", "every_call"),
)

print(f"{machine()}. Times are medians of {RUNS} runs, in ms, unless a table says otherwise.")
for name in sys.argv[1:] or DEFAULT:
    import_module(f"benchmarks.{name}").main()
