"""The oracle for sequences and bundles. Rows are (id, time or value, item), with no NULL."""

from collections import Counter, defaultdict
from itertools import combinations

from testbed.brute_chance import level, sign_test
from testbed.brute_force import in_order, subsets


def _events(rows):
    """For each sequence, its times and their items, in order."""
    sequences = defaultdict(lambda: defaultdict(set))
    for sid, time, item in rows:
        sequences[sid][time].add(item)
    return [sorted(events.items()) for events in sequences.values()]


def _is_wanted(items, count, total, support, options):
    return (
        count / total >= (support or 0)
        and count >= options.get("min_count", 1)
        and not items.isdisjoint(options.get("include_items", items))
        and items.isdisjoint(options.get("exclude_items", ()))
    )


def patterns(rows, support, max_length=99, max_gap=None, **options):
    def starting_at(events, first, room):
        time, items = events[first]
        for event in subsets(items, range(1, room + 1)):
            yield (event,)
            for later in range(first + 1, len(events)):
                if max_gap is None or events[later][0] - time <= max_gap:
                    rests = set(starting_at(events, later, room - len(event)))
                    yield from ((event, *rest) for rest in rests)

    sequences, count = _events(rows), Counter()
    for events in sequences:
        count.update({p for n in range(len(events)) for p in starting_at(events, n, max_length)})
    found = [
        (list(map(in_order, pattern)), n, n / len(sequences))
        for pattern, n in count.items()
        if _is_wanted(frozenset.union(*pattern), n, len(sequences), support, options)
    ]
    return sorted(found, key=lambda row: (-row[1], row[0]))


def rules(rows, support, confidence, within=None, max_lhs_size=99, max_rhs_size=99, **options):
    sequences, holders = _events(rows), defaultdict(set)
    most = max(max_lhs_size, max_rhs_size)
    for number, events in enumerate(sequences):
        for first, cut, end in combinations(range(len(events) + 1), 3):
            if within is None or events[end - 1][0] - events[first][0] <= within:
                before, after = (
                    set().union(*(items for _, items in some))
                    for some in (events[first:cut], events[cut:end])
                )
                for x in subsets(before, range(1, min(most, len(before)) + 1)):
                    for y in subsets(after - x, range(1, min(most, len(after)) + 1)):
                        holders[x, y].add(number)
    total, found = len(sequences), []
    wholes = [set().union(*(items for _, items in events)) for events in sequences]
    items, significance = len(set().union(*wholes)), options.get("significance")
    for (x, y), own in holders.items():
        n, reverse = len(own), holders.get((y, x), set())
        pre, post = (sum(side <= whole for whole in wholes) for side in (x, y))
        if (
            len(x) <= max_lhs_size
            and len(y) <= max_rhs_size
            and n / pre >= confidence
            and _is_wanted(x | y, n, total, support, options)
            and (
                not significance
                or sign_test(len(own - reverse), len(reverse - own))
                <= level(significance, items, len(x | y))
            )
        ):
            lift = n * total / (pre * post) if within is None else n / ((n + len(reverse)) / 2)
            found.append((in_order(x), in_order(y), n, n / total, n / pre, lift))
    found.sort(key=lambda row: (-row[2], row))
    return [(ruleid, *row) for ruleid, row in enumerate(found, 1)]


def bundles(rows, top_k=None, min_value=None, min_itemset_size=2, max_itemset_size=4, **options):
    baskets, count, value = defaultdict(Counter), Counter(), Counter()
    for tid, worth, item in rows:
        baskets[tid][item] += worth
    for basket in baskets.values():
        for items in subsets(
            basket, range(min_itemset_size, min(max_itemset_size, len(basket)) + 1)
        ):
            count[items] += 1
            value[items] += sum(basket[item] for item in items)
    found = [
        (in_order(items), n, value[items])
        for items, n in count.items()
        if (min_value is None or value[items] >= min_value) and _is_wanted(items, n, n, 0, options)
    ]
    found.sort(key=lambda row: (-row[2], -row[1], row[0]))
    return found[: top_k or (10 if min_value is None else None)]
