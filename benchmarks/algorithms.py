"""auto against each fixed algorithm, and the plot of time against falling support."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import quest
from benchmarks.contestants import InMemory, options_of
from benchmarks.harness import ms, print_table, require, side_by_side
from pg_assoc.core.miners.algorithms import IN_MEMORY
from testbed import workloads

PLOT = Path(__file__).parents[1] / "docs/algorithms.png"
NAMES = ("auto", *IN_MEMORY)
SUPPORTS = (0.03, 0.02, 0.015, 0.01, 0.0075, 0.006, 0.005)
# Okabe and Ito's colours, with a marker each.
STYLES = {
    "apriori": ("#D55E00", "s"),
    "hashtree": ("#E69F00", "v"),
    "fpgrowth": ("#009E73", "^"),
    "eclat": ("#0072B2", "o"),
    "treeprojection": ("#CC79A7", "D"),
}


def timed(ours, options, what, **how):
    contestants = {
        name: partial(ours.itemsets, ours.question(**options, algorithm=name)) for name in NAMES
    }
    counts = {action() for action in contestants.values()}
    require(len(counts), 1, f"the number of different answers on {what}")
    return counts.pop(), side_by_side(contestants, **how)


def line(data, support, itemsets, times):
    ratio = times["auto"] / min(times[name] for name in IN_MEMORY)
    return data, support, f"{itemsets:,}", *(ms(times[name]) for name in NAMES), f"{ratio:.2f}"


def on_public_data():
    for row in workloads.workloads("bench"):
        itemsets, times = timed(InMemory(*workloads.columns(row.data)), options_of(row), row)
        require(itemsets, row.itemsets, str(row))
        yield line(row.data, row.support, itemsets, times)


def on_quest():
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, baskets in zip(figure.subplots(1, 2, sharey=True), (10_000, 100_000), strict=True):
        name, ours = f"T25I20D{baskets // 1000}K", InMemory(*quest.generate(baskets, 25, 20))
        results = [timed(ours, {"support": support}, name, runs=3) for support in SUPPORTS]
        yield from (line(name, s, *result) for s, result in zip(SUPPORTS, results, strict=True))
        percents = [100 * support for support in SUPPORTS]
        for algorithm, (colour, marker) in STYLES.items():
            milliseconds = [1000 * times[algorithm] for _, times in results]
            axes.plot(percents, milliseconds, color=colour, marker=marker, label=algorithm)
        axes.set(title=name, xlabel="support (%)", xscale="log", yscale="log")
        axes.set_xticks(percents, [f"{percent:g}" for percent in percents])
        axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
        axes.invert_xaxis()
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("baskets to itemsets (ms)")
    figure.axes[0].legend()
    figure.savefig(PLOT, dpi=100)


def main() -> None:
    header = "data", "support", "itemsets", *NAMES, "auto over the best"
    print_table("Algorithms: baskets in memory to itemsets", header, on_public_data())
    print_table("Algorithms on Quest data, medians of 3", header, on_quest())
