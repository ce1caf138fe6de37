"""This module generates the upgrade from a release, by comparing its saved script with today's.

A routine whose parameters are the same is replaced in place, so its grants and dependents stay.

A function whose parameters differ is a new one to PostgreSQL. The old function is renamed, and its
grants are copied to the new one. It is then dropped, unless something depends on it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pg_assoc.cli import script
from pg_assoc.cli.definitions import Definition, definitions
from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

# This expression converts an old function's text argument to a regclass. pg_restore leaves no
# schema on the search path, and so does every refresh of a materialized view from PostgreSQL 17.
# The name is then still found if only one relation has it.
_AS_RELATION = """COALESCE(to_regclass({0}), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident({0}) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{{pg_catalog}}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, {0}::regclass)"""


def statements(version: str, schema: str, library: Path) -> str:
    """Return the SQL that upgrades an installation from `version` to the current version.

    If `version` is the current one, the SQL only points the functions at the `library` folder.
    `schema` must already be quoted.
    """
    return script.filled("\n".join(_steps(version)), schema, library)


def require_known(version: str) -> None:
    if version not in (VERSION, *script.released_versions()):
        raise AssocError(
            f"pg-assoc {VERSION} cannot upgrade from version {version}",
            f"Use pg-assoc {version} or a later release.",
        )


def kept_name(function: str, version: str) -> str:
    """Return the name that an upgrade gives to a replaced function of an earlier version."""
    return f"@schema@.{function}_{version.replace('.', '_')}"


def _steps(version: str) -> Iterator[str]:
    require_known(version)
    before, after = (definitions(script.template(each)) for each in (version, VERSION))
    gone = [old for key, old in before.items() if key not in after]
    added = {new.name: new for key, new in after.items() if key not in before and new.is_routine}
    changed = [old for old in gone if old.name in added and not old.name.startswith("_")]
    kept = {old.name: kept_name(old.name, version) for old in changed}

    for old in reversed(gone):
        if old in changed:
            name = kept[old.name].removeprefix("@schema@.")
            yield f"ALTER FUNCTION {old.reference} RENAME TO {name};\n"
        else:
            yield f"DROP {old.kind} {old.reference};\n"
    for key, new in after.items():
        if key not in before:
            yield f"{new.statement}\n"
        elif new.is_routine and (
            new.statement != before[key].statement or "@library@" in new.statement
        ):
            replacing = new.statement.replace(f"CREATE {new.kind}", f"CREATE OR REPLACE {new.kind}")
            yield f"{replacing}\n"
    # The new functions are granted only to the roles that could make a call before the upgrade.
    yield from _for_each(
        "hand_over_rights.sql",
        [(kept.get(name, "@schema@._assoc_load"), new.by_types) for name, new in added.items()],
    )
    yield from _for_each(
        "retire.sql", [(kept[old.name], _call(added[old.name], old)) for old in changed]
    )


def _for_each(file_name: str, pairs: list[tuple[str, str]]) -> Iterable[str]:
    """Return a list of one script from sql/upgrade, with `pairs` as SQL rows in place of @pairs@.

    The list is empty if there are no pairs.
    """
    rows = ",".join(
        f"\n        ($text${first}$text$, $text${second}$text$)" for first, second in pairs
    )
    return [script.source("upgrade", file_name).replace("@pairs@", rows)] if pairs else []


def _call(new: Definition, old: Definition) -> str:
    """Return a SQL call of the new function that passes on the old function's arguments."""
    arguments = []
    for number, (name, type) in enumerate(old.types.items(), 1):
        is_now_bound = new.types[name] == "pg_catalog.regclass" != type
        value = _AS_RELATION.format(f"${number}") if is_now_bound else f"${number}"
        arguments.append(f"{name} => {value}")
    return f"@schema@.{new.name}({', '.join(arguments)})"
