"""This package has a module for each function, with its declaration and its workflow.

The declaration is called FUNCTION, and the workflow is called `run`.
"""

from importlib import import_module
from types import ModuleType

from pg_assoc.workflows.declaration import Function

# Each function has a module of the same name in this package.
FUNCTIONS = (
    "assoc_rules",
    "assoc_mine",
    "assoc_itemsets",
    "assoc_preview",
    "assoc_explain",
    "assoc_recommend",
    "assoc_recommend_all",
    "assoc_evaluate",
    "assoc_items",
    "assoc_one_hot",
    "assoc_iceberg",
    "assoc_prepare",
    "assoc_related",
    "assoc_substitutes",
    "assoc_compare",
    "assoc_backtest",
    "assoc_rule_list",
    "assoc_predict",
    "assoc_sequences",
    "assoc_next",
    "assoc_bundles",
    "assoc_fit",
    "assoc_families",
)
# These functions have no workflow. A query makes their rows, which never leave the database.
MADE_IN_SQL = ("assoc_items", "assoc_one_hot")


def module_of(name: str) -> ModuleType:
    """Import and return the module of the function with this name.

    Modules are imported only on demand, because every connection pays for each import.
    """
    return import_module(f"pg_assoc.workflows.functions.{name}")


def declared(name: str) -> Function:
    """Return the declaration of the function with this name."""
    function: Function = module_of(name).FUNCTION
    return function


def purpose_of(name: str) -> str:
    """Return what a function is for, which is the first paragraph of its module's docstring."""
    return (module_of(name).__doc__ or "").partition("\n\n")[0]
