"""This module splits a pg_assoc SQL script into the definitions of the objects it creates."""

import re
from dataclasses import dataclass

_START = r"^CREATE (?:OR REPLACE )?(FUNCTION|AGGREGATE|TYPE|DOMAIN) @schema@\.(\w+)"
_STATEMENT = re.compile(rf"{_START}.*?(?=^--|^CREATE |\Z)", re.MULTILINE | re.DOTALL)
_PARAMETERS = re.compile(r"\((.*?)\)\s*(?:RETURNS|LANGUAGE|\()", re.DOTALL)


@dataclass(frozen=True)
class Definition:
    """A `Definition` is the CREATE statement of one function, aggregate, type or domain.

    `parameters` holds the parameters of a function or an aggregate, without their defaults.
    """

    kind: str
    name: str
    parameters: tuple[str, ...]
    statement: str

    @property
    def is_routine(self) -> bool:
        return self.kind in ("FUNCTION", "AGGREGATE")

    @property
    def reference(self) -> str:
        """The reference is the object's name and any parameters, as ALTER and DROP take them."""
        listed = f"({', '.join(self.parameters)})" if self.is_routine else ""
        return f"@schema@.{self.name}{listed}"

    @property
    def types(self) -> dict[str, str]:
        """This mapping gives each parameter's type by its name. Every parameter must be named."""
        return dict(parameter.rsplit(" ", 1) for parameter in self.parameters)

    @property
    def by_types(self) -> str:
        """This signature has the function's name and parameter types, as regprocedure reads it."""
        types = (re.sub(r"^(INOUT )?\S+ ", "", each) for each in self.parameters)
        return f"@schema@.{self.name}({', '.join(types)})"


def definitions(script: str) -> dict[str, Definition]:
    """Return the objects that a SQL script creates, in order, keyed by their `reference`."""
    found = (
        _definition(match[1], match[2], match[0].strip()) for match in _STATEMENT.finditer(script)
    )
    return {definition.reference: definition for definition in found}


def _definition(kind: str, name: str, statement: str) -> Definition:
    listed = _PARAMETERS.search(statement) if kind in ("FUNCTION", "AGGREGATE") else None
    parameters = (
        (each.partition(" DEFAULT ")[0].strip() for each in listed[1].split(",")) if listed else ()
    )
    return Definition(kind, name, tuple(filter(None, parameters)), statement)
