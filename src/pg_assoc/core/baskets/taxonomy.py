"""This module checks a hierarchy of items and finds each item's ancestors."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget

_BYTES_PER_SET = 300
_BYTES_PER_ANCESTOR = 100
_PREFIX_HINT = "If a product and a category share a name, prefix the categories, as in 'category:'."


def categories_of(edges: Iterable[tuple[str, str | None]]) -> set[str]:
    """Return the categories of a taxonomy, which are the names that have a child.

    Being listed as its own parent does not make a name a category.
    """
    return {parent for item, parent in edges if parent is not None and parent != item}


class Taxonomy:
    """A hierarchy of items, built from (item, parent) edges and checked for cycles.

    `ancestors` maps each of `items`, and every name above them, to the set of its ancestors.
    """

    def __init__(
        self,
        edges: Iterable[tuple[str, str | None]],
        aliases: Mapping[str, str],
        items: Set[str],
        budget: Budget,
    ) -> None:
        self._budget = budget
        self._parents: dict[str, list[str]] = defaultdict(list)
        own_parents = set()
        for item, parent in budget.each(edges):
            if parent is not None:
                item, parent = aliases.get(item, item), aliases.get(parent, parent)
                if item == parent:
                    own_parents.add(item)
                else:
                    self._parents[item].append(parent)
        for item, parents in budget.each(self._parents.items()):
            for parent in parents:
                if parent in own_parents and parent in items:
                    raise BadArgument(
                        f'taxonomy: item "{parent}" is its own parent and the parent of "{item}"',
                        _PREFIX_HINT,
                    )
        self._top_down(list(self._parents))
        self.categories = {parent for parents in self._parents.values() for parent in parents}
        self.ancestors: dict[str, set[str]] = {}
        for name in budget.each(self._top_down(items)):
            parents = self._parents.get(name, [])
            above = set(parents).union(*(self.ancestors[parent] for parent in parents))
            budget.charge(_BYTES_PER_SET + _BYTES_PER_ANCESTOR * len(above))
            self.ancestors[name] = above

    def __contains__(self, name: str) -> bool:
        return name in self._parents or name in self.categories

    def with_ancestors(self, names: Iterable[str], budget: Budget) -> set[str]:
        """Return these names and every name above them."""
        found = set(names)
        pending = list(found)
        while pending:
            budget.check()
            parents = set(self._parents.get(pending.pop(), ())) - found
            found |= parents
            pending += parents
        return found

    def _top_down(self, names: Iterable[str]) -> Iterable[str]:
        """Return the given names and all their ancestors, with each name after its parents.

        A cycle raises BadArgument. This does not use graphlib, whose sort could not be cancelled on
        a large taxonomy.
        """
        done: dict[str, None] = {}
        for start in names:
            path = {start: iter(self._parents.get(start, ()))}
            while path:
                self._budget.check()
                parent = next(next(reversed(path.values())), None)
                if parent is None:
                    done[path.popitem()[0]] = None
                elif parent in path:
                    cycle = [*list(path)[list(path).index(parent) :], parent]
                    shown = " -> ".join(f'"{name}"' for name in cycle)
                    raise BadArgument(f"taxonomy has a cycle: {shown}", _PREFIX_HINT)
                elif parent not in done:
                    path[parent] = iter(self._parents.get(parent, ()))
        return done
